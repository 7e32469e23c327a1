const counts = new Map();
const starts = new Map();
let indent = "";

const isPlain = (value) => typeof value === "string" || typeof value === "boolean" || (typeof value === "number" && !Object.is(value, -0));

/** The formatter is large, so it is loaded only for what needs it. */
function format(values) {
  const hasDirectives = values.length > 1 && typeof values[0] === "string" && values[0].includes("%");
  return values.every(isPlain) && !hasDirectives ? values.join(" ") : require("util").format(...values);
}

const printer = (stream) => (...values) => {
  const text = format(values);
  process[stream].write(`${indent ? text.replace(/^/gm, indent) : text}\n`);
};
const log = printer("stdout");
const error = printer("stderr");

function table(data, wanted) {
  if (typeof data !== "object" || !data) return log(data);
  const show = (value) => require("util").inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  const iterated = data instanceof Map ? [...data].map(([Key, Values]) => ({ Key, Values })) : data instanceof Set && [...data].map((Values) => ({ Values }));
  const records = Object.entries(iterated || data).map(([index, row]) => [index, Object(row) === row ? row : { Values: row }]);
  const columns = wanted ?? [...new Set(records.flatMap(([, row]) => Object.keys(row)))];
  const rows = [[iterated ? "(iteration index)" : "(index)", ...columns], ...records.map(([index, row]) => [index, ...columns.map((name) => (name in row ? show(row[name]) : ""))])];
  const widths = rows[0].map((_, at) => rows.reduce((most, row) => Math.max(most, row[at].length), 0));
  const rule = ([left, middle, right]) => left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [head, ...body] = rows.map((row) => `│ ${row.map((cell, at) => cell.padEnd(widths[at])).join(" │ ")} │`);
  log([rule("┌┬┐"), head, rule("├┼┤"), ...body, rule("└┴┘")].join("\n"));
}

module.exports = {
  ...{ log, info: log, debug: log, error, warn: error, trace: error, table },
  dir: (value, options) => log(require("util").inspect(value, options)),
  assert: (holds, ...values) => void (holds || error(values.length ? `Assertion failed: ${format(values)}` : "Assertion failed")),
  count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
  group: (...values) => void (values.length && log(...values), (indent += "  ")),
  groupEnd: () => void (indent = indent.slice(2)),
  time: (label = "default") => void starts.set(label, performance.now()),
  timeEnd: (label = "default") => log(`${label}: ${(performance.now() - starts.get(label)).toFixed(3)}ms`),
};
