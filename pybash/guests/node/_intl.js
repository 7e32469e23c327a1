// The global Intl, and the methods of built-in types that depend on a locale or a zone.
const { refuse } = require("_locale");
const { localZone, nameAt, offsetAt, offsetParts } = require("_zone");

const PARTS = { Collator: "_collator", DateTimeFormat: "_date_format", NumberFormat: "_number_format" };
const made = new Map();

/** A program calls these methods in loops, with the same arguments. */
function kept(name, ...args) {
  const key = name + JSON.stringify(args) + process.env.TZ;
  if (!made.has(key)) made.set(key, require(PARTS[name])(...args));
  return made.get(key);
}

const Intl = {};
for (const [name, module] of Object.entries(PARTS)) {
  Intl[name] = function (locales, options) {
    return require(module)(locales, options);
  };
}
for (const name of ["DisplayNames", "ListFormat", "Locale", "PluralRules", "RelativeTimeFormat", "Segmenter"]) {
  Intl[name] = function () {
    refuse(name);
  };
}

const dateMethod = (wanted) => (time, locales, options) => (Number.isNaN(time) ? "Invalid Date" : kept("DateTimeFormat", locales, options, wanted).format(time));
const numberMethod = (number, locales, options) => kept("NumberFormat", locales, options).format(number);

function dateToString(time) {
  if (Number.isNaN(time)) return "Invalid Date";
  const offset = offsetAt(localZone(), time);
  const [weekday, day, month, year, clock] = new Date(time + offset).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${year} ${clock} GMT${offsetParts(offset).join("")} (${nameAt(localZone(), time, "long")})`;
}

module.exports = {
  Intl,
  BigInt: { toLocaleString: numberMethod },
  Number: { toLocaleString: numberMethod },
  String: { localeCompare: (one, other, locales, options) => kept("Collator", locales, options).compare(one, other) },
  Date: {
    toLocaleString: dateMethod("both"),
    toLocaleDateString: dateMethod("date"),
    toLocaleTimeString: dateMethod("time"),
    toString: dateToString,
    toTimeString: (time) => dateToString(time).replace(/^.* (?=\d\d:\d\d:)/, ""),
  },
};
