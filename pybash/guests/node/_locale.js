// What Intl's parts share. QuickJS has no Intl, and would ignore locales in silence. These refuse what they do not know.
const REGIONS = { en: "en-US", default: "en-US", de: "de-DE", fr: "fr-FR", sv: "sv-SE" };

function refuse(what) {
  throw new RangeError(`${what} is not supported by this sandbox's Intl`);
}

/** The locale's name and its data, from wasm_build/node_library/locales.js. */
function choose(locales, options, known) {
  const [wanted = "en"] = [locales ?? []].flat();
  const locale = REGIONS[wanted] ?? wanted.replace(/-\w+/, (region) => region.toUpperCase());
  const data = require("_locales")[locale] ?? refuse(`the locale ${wanted}`);
  for (const [name, value] of Object.entries(options)) if (value !== undefined && !known.includes(name)) refuse(`the option ${name}`);
  return [locale, (require("_locales")[locale] = typeof data === "string" ? JSON.parse(data) : data)];
}

module.exports = { choose, refuse };
