// Reads the data behind the guest's Intl out of this Node's, which has it from Unicode's CLDR.
import { readFileSync } from "node:fs";

const LOCALES = ["en-US", "en-GB", "en-CA", "de-DE", "fr-FR", "sv-SE"];
const CURRENCIES = "AUD BRL CAD CHF CNY EUR GBP INR JPY KRW MXN SEK USD".split(" ");
const GETTERS = { weekday: "Day", month: "Month", day: "Date", hour: "Hours", dayPeriod: "Hours", minute: "Minutes", second: "Seconds" };
const STYLES = ["full", "long", "medium", "short"];
const [DIGITS, WORDS] = [[undefined, "numeric", "2-digit"], [undefined, "long", "short", "narrow"]];
/** Between them, they have every value of each field. */
const SAMPLES = Array.from({ length: 62 }, (_, n) => new Date(Date.UTC(2001 + n, n < 31 ? 0 : n % 12, 1 + (n % (n < 31 ? 31 : 28)), n % 24, n % 60, n % 60)));

const product = (...lists) => lists.reduce((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
const characters = (...ranges) => ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, n) => String.fromCharCode(first + n)));

function dateData(locale) {
  const [words, dates, times] = [[], {}, {}];
  function pattern(options) {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
    const rows = SAMPLES.map((date) => format.formatToParts(date));
    const pieces = rows[0].map(({ type, value }, at) => {
      if (type === "literal") return value;
      if (type === "year") return `{year:${value.length}}`;
      if (type === "timeZoneName") return `{timeZoneName:${value === "UTC" ? "short" : "long"}}`;
      const list = [];
      SAMPLES.forEach((date, row) => (list[date[`getUTC${GETTERS[type]}`]()] = rows[row][at].value));
      const known = words.findIndex((other) => String(other) === String(list));
      return `{${type}:${known < 0 ? words.push(list) - 1 : known}}`;
    });
    return pieces.join("");
  }
  const withTime = (options, time) => [pattern(options), pattern({ ...options, ...time }).replace(/\{hour.*\{(minute|dayPeriod):\d+\}/, "{time}")];
  for (const key of product(WORDS, DIGITS, [...DIGITS, ...WORDS.slice(1)], DIGITS).slice(1)) {
    const [weekday, year, month, day] = key;
    dates[key] = withTime({ weekday, year, month, day }, { hour: "numeric", minute: "2-digit" });
  }
  for (const dateStyle of STYLES) dates[dateStyle] = withTime({ dateStyle }, { timeStyle: "short" });
  for (const cycle of [undefined, true, false, "h12", "h23"]) {
    const clock = { [typeof cycle === "boolean" ? "hour12" : "hourCycle"]: cycle };
    for (const [hour, minute, second] of product(DIGITS, DIGITS, DIGITS).slice(1)) {
      if (minute || !second) times[[hour, minute, second, cycle]] = pattern({ hour, minute, second, ...clock });
    }
    for (const timeStyle of STYLES) times[[timeStyle, cycle]] = pattern({ timeStyle, ...clock });
  }
  return { words, dates, times };
}

function numberData(locale) {
  const styles = [["decimal", {}], ["percent", { style: "percent" }], ...CURRENCIES.map((currency) => [currency, { style: "currency", currency }])];
  const numbers = styles.map(([kind, options]) => {
    const format = new Intl.NumberFormat(locale, options);
    return [kind, [...[1, -1].map((number) => format.format(number).replace(/\d(.*\d)?/, "#")), format.resolvedOptions().minimumFractionDigits]];
  });
  const [, group, , decimal] = new Intl.NumberFormat(locale).formatToParts(12345.6).map(({ value }) => value);
  return { numbers: Object.fromEntries(numbers), group, decimal };
}

/** `ids` by each spelling in lower case, and `names` by id and then by offset. */
function zones() {
  const [ids, names] = [{}, {}];
  const { tz } = JSON.parse(readFileSync("node_modules/cldr-bcp47/bcp47/timezone.json", "utf8")).keyword.u;
  for (const timeZone of Object.values(tz).flatMap((zone) => zone._alias?.split(" ") ?? [])) {
    if (/^(Etc\/Unknown|Factory)$/.test(timeZone) || !timeZone.match(/^[A-Z]/)) continue;
    const id = (ids[timeZone.toLowerCase()] = new Intl.DateTimeFormat("en-US", { timeZone }).resolvedOptions().timeZone);
    for (const time of [Date.UTC(2025, 0), Date.UTC(2025, 6)]) {
      const name = (timeZoneName) => new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName }).formatToParts(time).at(-1).value;
      const [hours, minutes] = name("longOffset").slice(4).split(":");
      const offset = (hours * 60 + Number(minutes ?? 0)) * (name("longOffset")[3] === "-" ? -1 : 1);
      (names[id] ??= {})[offset] = [name("long"), name("short")];
    }
  }
  return { ids, names };
}

/** `letters` has the Latin, Greek and Cyrillic ones and common signs, in groups that differ only as accents do. */
function order() {
  const [base, full] = [new Intl.Collator("en", { sensitivity: "base" }).compare, new Intl.Collator("en").compare];
  const all = characters([9, 13], [32, 0x17f], [0x3b1, 0x3c9], [0x430, 0x45f], [0x2010, 0x2027], [0x20ac, 0x20ac]);
  const letters = [];
  for (const letter of all.filter((one) => one.normalize("NFD").toLowerCase() === one && base(one, "")).sort(full)) {
    letters.length && base(letters.at(-1)[0], letter) === 0 ? letters.push(letters.pop() + letter) : letters.push(letter);
  }
  return { letters, accents: characters([0x300, 0x36e]).sort((one, other) => full(`a${one}`, `a${other}`)).join("") };
}

/** By the name of the module. A locale's data stays text until it is used. */
export const TABLES = {
  _locales: Object.fromEntries(LOCALES.map((locale) => [locale, JSON.stringify({ ...dateData(locale), ...numberData(locale) })])),
  _order: order(),
  _zones: zones(),
};
