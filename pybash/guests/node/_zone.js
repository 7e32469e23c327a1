// Time zones, by the shell's rules. Times are milliseconds, and a wall time is what a zone's clocks show, read as UTC.
const { call } = require("_bridge");

const BLOCK = 2 ** 25; // seconds, as in services.py
const DAY = 864e5;
const known = new Map();

function offsetAt(zone, time) {
  if (!zone || zone === "UTC" || !Number.isFinite(time)) return 0;
  const first = Math.floor(time / 1000 / BLOCK) * BLOCK;
  const key = `${first} ${zone}`;
  if (!known.has(key)) known.set(key, call("periods", zone, first));
  return known.get(key).findLast(([start]) => start * 1000 <= time)[1] * 1000;
}

/** Where the clocks show that time twice or never, the offset before the change counts. */
function fromWall(zone, wall) {
  const [before, after] = [offsetAt(zone, wall - DAY), offsetAt(zone, wall + DAY)];
  return wall - (offsetAt(zone, wall - before) !== before && offsetAt(zone, wall - after) === after ? after : before);
}

/** A sign, and two digits each for hours and minutes. */
function offsetParts(offset) {
  const minutes = Math.floor(Math.abs(offset) / 6e4);
  return [offset < 0 ? "-" : "+", ...[Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0"))];
}

/** The zone's name as Intl spells it, if it has one. */
const canonical = (zone) => require("_zones").ids[zone.toLowerCase()];

/** In English. `width` is "long" or "short". */
function nameAt(zone, time, width) {
  const offset = offsetAt(zone, time);
  const names = zone === "UTC" ? ["Coordinated Universal Time", "UTC"] : require("_zones").names[canonical(zone)]?.[offset / 6e4];
  const [sign, hours, minutes] = offsetParts(offset);
  return width === "long" ? (names?.[0] ?? `GMT${sign}${hours}:${minutes}`) : (names?.[1] ?? `GMT${sign}${+hours}${+minutes ? `:${minutes}` : ""}`);
}

const localZone = () => (process.env.TZ ?? "").replace(/^:?(\/usr\/share\/zoneinfo\/)?/, "") || "UTC";

module.exports = { canonical, fromWall, localZone, nameAt, offsetAt, offsetParts };
