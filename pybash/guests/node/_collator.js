// Intl.Collator, in Unicode's default order: letters decide first, then accents, then case.
const { choose, refuse } = require("_locale");

const LEVELS = { base: 1, accent: 2, variant: 3 };
const LIGATURES = { ß: "s\u036es", æ: "a\u036ee", œ: "o\u036ee" };
const ranks = new Map(require("_order").letters.flatMap((same, rank) => [...same].map((letter) => [letter, String.fromCharCode(rank + 1)])));
const ACCENTS = require("_order").accents;
const UNKNOWN = /[^\0-\u0fff\u4e00-\u9fff]/; // in a key. Chinese characters are in order already

function keys(text, numeric) {
  let [letters, accents, cases] = ["", "", ""];
  const padded = numeric ? text.replace(/\d+/g, (digits) => digits.padStart(40, "0")) : text;
  for (const given of padded.normalize("NFD")) {
    const lower = given.toLowerCase();
    for (const letter of LIGATURES[lower] ?? lower) {
      if (ACCENTS.includes(letter)) {
        accents += String.fromCharCode(2 + ACCENTS.indexOf(letter));
        continue;
      }
      letters += ranks.get(letter) ?? (letter < "\u1000" ? `\uffff${letter}` : letter);
      accents += letter < "\x80" || !ranks.has(letter) ? "\x01" : `\x01${letter}`;
      cases += +(given !== lower);
    }
  }
  return [letters, accents, cases];
}

module.exports = (locales, options = {}) => {
  const [locale] = choose(locales, options, ["numeric", "sensitivity"]);
  const levels = LEVELS[options.sensitivity ?? "variant"] ?? refuse(`the sensitivity ${options.sensitivity}`);
  if (locale === "sv-SE") refuse("the order of sv-SE");
  const kept = new Map();
  const keysOf = (text) => kept.get(text) ?? kept.set(text, keys(text, options.numeric)).get(text);

  function compare(one, other) {
    if (kept.size > 1e5) kept.clear();
    const [ours, theirs] = [keysOf(String(one)), keysOf(String(other))];
    if (UNKNOWN.test(ours[0]) || UNKNOWN.test(theirs[0])) {
      let at = 0;
      while (at < ours[0].length && ours[0][at] === theirs[0][at]) at++;
      const decides = ours[0][at] && theirs[0][at] && ours[0].slice(Math.max(at - 1, 0), at + 1) + theirs[0][at];
      if (decides && UNKNOWN.test(decides)) refuse(`the order of "${one}" and "${other}"`);
    }
    for (let level = 0; level < levels; level++) if (ours[level] !== theirs[level]) return ours[level] < theirs[level] ? -1 : 1;
    return 0;
  }
  return { compare, resolvedOptions: () => ({ locale, ...options }) };
};
