// Intl.NumberFormat. It rounds the shortest decimal form of a number, with halves going away from zero.
const { choose, refuse } = require("_locale");

const KNOWN = ["style", "currency", "notation", "useGrouping", "minimumIntegerDigits", "minimumFractionDigits", "maximumFractionDigits", "maximumSignificantDigits"];
const SUFFIXES = ["", "K", "M", "B", "T"];

/** The whole part and the fraction of 0.DIGITS times ten to the power of `point`. */
function rounded(digits, point, places) {
  const kept = point + places;
  const scaled = kept < 0 ? 0n : BigInt(digits.padEnd(kept, "0").slice(0, kept)) + BigInt(digits[kept] >= "5");
  const text = String(scaled * 10n ** BigInt(Math.max(-places, 0))).padStart(places + 1, "0");
  return places > 0 ? [text.slice(0, -places), text.slice(-places)] : [text, ""];
}

module.exports = (locales, options = {}) => {
  const [locale, { numbers, group, decimal }] = choose(locales, options, KNOWN);
  const { style = "decimal", notation = "standard", useGrouping = true, maximumSignificantDigits: significant } = options;
  const kind = style === "currency" ? options.currency?.toUpperCase() : style;
  const [positive, negative, usual] = numbers[kind] ?? refuse(`the style or currency ${kind}`);
  const isCompact = notation === "compact" && locale === "en-US" && style !== "percent";
  if (notation !== "standard" && !isCompact) refuse(`the notation ${notation} in ${locale}`);
  if (typeof useGrouping !== "boolean") refuse(`useGrouping: ${useGrouping}`);
  const { minimumFractionDigits: fewest, maximumFractionDigits: limit } = options;
  const least = significant ? 0 : (fewest ?? (isCompact && limit === undefined ? 0 : Math.min(usual, limit ?? usual)));
  const most = limit ?? Math.max(least, style === "decimal" ? 3 : usual);
  if (!(least >= 0 && least <= most && most <= 20)) throw new RangeError("maximumFractionDigits value is out of range.");

  function magnitude(size) {
    const [mantissa, exponent] = typeof size === "bigint" ? [String(size), String(size).length - 1] : size.toExponential().split("e");
    const point = size ? Number(exponent) + 1 + (style === "percent" ? 2 : 0) : 1;
    for (let step = isCompact ? Math.min(Math.max(Math.floor((point - 1) / 3), 0), 4) : 0; ; step++) {
      const lead = point - 3 * step;
      const places = significant ? significant - lead : isCompact && (fewest ?? limit) === undefined ? Math.max(2 - lead, 0) : most;
      let [whole, fraction] = rounded(mantissa.replace(".", ""), lead, places);
      if (isCompact && whole.length > 3 && step < 4) continue;
      whole = whole.padStart(options.minimumIntegerDigits, "0");
      if (useGrouping && !(isCompact && whole.length < 5)) whole = whole.replace(/\B(?=(\d{3})+$)/g, group);
      fraction = fraction.replace(/0+$/, "").padEnd(least, "0");
      return whole + (fraction && decimal + fraction) + SUFFIXES[step];
    }
  }
  function format(given) {
    const number = typeof given === "bigint" ? given : Number(given);
    const size = number < 0 ? -number : number;
    return (number < 0 || Object.is(number, -0) ? negative : positive).replace("#", size === Infinity ? "∞" : size !== size ? "NaN" : magnitude(size));
  }
  return { format, resolvedOptions: () => ({ locale, ...options }) };
};
