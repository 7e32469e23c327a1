// Intl.DateTimeFormat. In a pattern, {month:3} stands for the word in list 3 that the month picks.
const { choose, refuse } = require("_locale");
const { canonical, localZone, nameAt, offsetAt } = require("_zone");

const DATE = ["weekday", "year", "month", "day"];
const TIME = ["hour", "minute", "second"];
const KNOWN = [...DATE, ...TIME, "dateStyle", "timeStyle", "hour12", "hourCycle", "timeZone", "timeZoneName"];
const GETTERS = { weekday: "Day", month: "Month", day: "Date", hour: "Hours", dayPeriod: "Hours", minute: "Minutes", second: "Seconds" };

/** `wanted` says which fields are shown when the options name none. */
function findPattern(patterns, given, wanted, isAmerican) {
  const options = { ...given };
  const has = (fields) => fields.some((field) => options[field]);
  const isStyled = options.dateStyle || options.timeStyle;
  if (isStyled && has([...DATE, ...TIME, "timeZoneName"])) throw new TypeError("dateStyle and timeStyle cannot be used with other fields");
  if (!isStyled && !has({ date: DATE, time: TIME }[wanted] ?? [...DATE, ...TIME])) {
    for (const field of [...(wanted === "time" ? [] : DATE.slice(1)), ...(wanted === "time" || wanted === "both" ? TIME : [])]) options[field] = "numeric";
  }
  const cycle = options.hour12 === undefined ? options.hourCycle : Boolean(options.hour12);
  const find = (table, key) => table[key] ?? refuse(`the format ${JSON.stringify(given)}`);
  const time = (options.timeStyle || has(TIME)) && find(patterns.times, [options.timeStyle ?? TIME.map((field) => options[field]), cycle]);
  const date = (options.dateStyle || has(DATE)) && find(patterns.dates, options.dateStyle ?? DATE.map((field) => options[field]));
  if (options.timeZoneName && !(options.hour && options.minute && /^(long|short)$/.test(options.timeZoneName))) refuse("timeZoneName without hour and minute, or other than long or short,");
  const named = options.timeZoneName ? `${time} {timeZoneName:${options.timeZoneName}}` : time;
  // Other mixtures have patterns of their own.
  const isUsual = options.timeStyle || (options.hour && (options.month || (options.minute && isAmerican && !options.year && !options.day)));
  if (date && time && !isUsual) find({});
  return date && time ? date[1].replace("{time}", named) : named || date[0];
}

module.exports = (locales, options = {}, wanted) => {
  const [locale, patterns] = choose(locales, options, KNOWN);
  const zone = options.timeZone === undefined ? localZone() : options.timeZone;
  const timeZone = zone === "UTC" ? zone : canonical(zone);
  if (options.timeZone !== undefined && !timeZone) throw new RangeError(`Invalid time zone specified: ${zone}`);
  const pattern = findPattern(patterns, options, wanted, locale === "en-US");
  if (locale !== "en-US" && pattern.includes("timeZoneName")) refuse(`a zone's name in ${locale}`);
  const pieces = pattern.split(/\{(.*?)\}/).map((piece, at) => (at % 2 ? piece.split(":") : ["literal", piece]));
  const rules = options.timeZone === undefined ? zone : timeZone;

  function formatToParts(date = Date.now()) {
    const time = Number(date);
    const wall = new Date(time + offsetAt(rules, time));
    if (Number.isNaN(+wall)) throw new RangeError("Invalid time value");
    const year = String(wall.getUTCFullYear() > 0 ? wall.getUTCFullYear() : 1 - wall.getUTCFullYear());
    const special = { literal: (text) => text, year: (width) => (width === "2" ? year.padStart(2, "0").slice(-2) : year), timeZoneName: (width) => nameAt(rules, time, width) };
    const value = (type, form) => special[type]?.(form) ?? patterns.words[form][wall[`getUTC${GETTERS[type]}`]()];
    return pieces.filter(([, form]) => form).map(([type, form]) => ({ type, value: value(type, form) }));
  }
  const format = (date) => formatToParts(date).map(({ value }) => value).join("").replaceAll("\u202f", " "); // as V8 does
  return { format, formatToParts, resolvedOptions: () => ({ locale, calendar: "gregory", numberingSystem: "latn", ...options, timeZone }) };
};
