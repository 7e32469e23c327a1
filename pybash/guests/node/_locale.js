// QuickJS has no Intl, and would ignore locales in silence. These follow en-US, and refuse what they do not know.
const PUNCTUATION = "\t\n _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

function check(locale = "en", options = {}, known) {
  const unknown = /^en(-US)?$/.test(locale) ? Object.keys(options).find((name) => !known.includes(name)) : locale;
  if (unknown) throw new RangeError(`there is no Intl here, so '${unknown}' is not supported`);
  return options;
}

exports.toLocaleString = (number, locale, options) => {
  const known = ["minimumFractionDigits", "maximumFractionDigits"];
  const { minimumFractionDigits: least = 0, maximumFractionDigits: most = Math.max(least, 3) } = check(locale, options, known);
  if (!Number.isFinite(number)) return String(number).replace("Infinity", "∞");
  const [digits, exponent] = Math.abs(number).toExponential().split("e"); // halves round up, as written in decimal
  const scaled = String(BigInt(Math.round(`${digits}e${Number(exponent) + most}`))).padStart(most + 1, "0");
  const whole = scaled.slice(0, scaled.length - most).replace(/\B(?=(\d{3})+$)/g, ",");
  const fraction = scaled.slice(scaled.length - most).replace(/0+$/, "").padEnd(least, "0");
  return (number < 0 ? "-" : "") + whole + (fraction && `.${fraction}`);
};

/** Letters decide first, then accents, then case. */
function keys(text, numeric) {
  const padded = String(text).normalize("NFD").replace(/\d+/g, (digits) => (numeric ? digits.padStart(30, "0") : digits));
  const rank = (mark) => (PUNCTUATION.includes(mark) ? String.fromCharCode(PUNCTUATION.indexOf(mark)) : mark);
  const accented = padded.toLowerCase().replace(/[^a-z\d]/g, rank);
  return [accented.replace(/\p{M}/gu, ""), accented, padded.replace(/./gu, (letter) => +(letter !== letter.toLowerCase()))];
}

exports.localeCompare = (one, other, locale, options) => {
  const { numeric } = check(locale, options, ["numeric"]);
  const [ours, theirs] = [keys(one, numeric), keys(other, numeric)];
  const level = ours.findIndex((key, at) => key !== theirs[at]);
  return level < 0 ? 0 : ours[level] < theirs[level] ? -1 : 1;
};

exports.toLocaleDateString = exports.toLocaleTimeString = () => {
  throw new RangeError("there is no Intl here: use toISOString");
};
