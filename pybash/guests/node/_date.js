// Makes Date follow TZ, and read what Node's reads. QuickJS's own local time is always UTC.
const Native = Date;
// A date alone in ISO's form is UTC. So is any text with a zone or an offset.
const IS_ABSOLUTE = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$|\dZ\b|\b(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)? *([AP]M *)?[+-]\d/i;
const SPACED_ISO = /^(\d{4}-\d\d-\d\d) (\d\d:[\d:.]+) ?([+-]\d\d):?(\d\d)?$/;
const define = (name, value) => Object.defineProperty(Native.prototype, name, { value });
let fromLocal = (wall) => wall;

function parse(text) {
  const time = Native.parse(String(text).replace(SPACED_ISO, (_, day, clock, hours, minutes = "00") => `${day}T${clock}${hours}:${minutes}`));
  return IS_ABSOLUTE.test(text) ? time : fromLocal(time);
}

function LocalDate(...values) {
  if (!new.target) return new Native().toString();
  if (values.length > 1) values = [fromLocal(Native.UTC(...values))];
  return Reflect.construct(Native, typeof values[0] === "string" ? [parse(values[0])] : values, new.target);
}
Object.defineProperties(LocalDate, { ...Object.getOwnPropertyDescriptors(Native), parse: { value: parse, writable: true } });
define("constructor", (globalThis.Date = LocalDate));

/** Until TZ is set, the built-in methods are right, and faster. */
exports.followZone = () => {
  const { fromWall, localZone, offsetAt } = require("_zone");
  const wall = (date) => new Native(date.getTime() + offsetAt(localZone(), date.getTime()));
  fromLocal = (time) => fromWall(localZone(), time);
  for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
    define(`get${field}`, function () {
      return wall(this)[`getUTC${field}`]();
    });
    if (field === "Day") continue;
    define(`set${field}`, function (...values) {
      return this.setTime(fromLocal(wall(this)[`setUTC${field}`](...values)));
    });
  }
  define("getYear", function () {
    return this.getFullYear() - 1900;
  });
  define("getTimezoneOffset", function () {
    return Math.trunc((this - wall(this)) / 6e4);
  });
  define("toDateString", function () {
    return this.toString().replace(/ \d\d:.*/, "");
  });
};
