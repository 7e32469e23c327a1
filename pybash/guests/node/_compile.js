// Turns TypeScript and ES modules into a function body, on the same lines, and lets _loop.js watch async functions.
const { parse, walk } = require("_parser");

const OPTIONS = { ecmaVersion: "latest", allowReturnOutsideFunction: true, allowImportExportEverywhere: true, preserveParens: true };

/** `async f() { body }` becomes `f() { return __watch((async () => { body })()) }`. */
function watchEdits(source, node, head) {
  const { body } = node;
  const keyword = head.start + source.slice(head.start, body.start).search(/\basync\b/);
  const [open, close] = node.expression ? ["", ""] : ["{ return ", "; }"];
  return [
    [keyword, keyword + 5, ""],
    [body.start, body.start, `${open}__watch((async () => `],
    [body.end, body.end, `)())${close}`],
  ];
}

/** As CommonJS, a name that a file does not export would be `undefined`. */
function importCheck(node) {
  const names = node.specifiers.flatMap(({ imported }) => imported?.name ?? []).filter((name) => name !== "default");
  return [node.end, node.end, `;__check(${node.source.raw}, ${JSON.stringify(names)});`];
}

/**
 * Babel's `__esModule` means nothing to Node: a CommonJS file's default export is all of `module.exports`. So modules
 * that are converted here get a mark of their own. TypeScript heeds Babel's, as it does under tsc and tsx.
 */
function withNodeInterop(code, source, hasExports, isTypeScript) {
  const MARK = 'Symbol.for("pybash.module")';
  if (hasExports) code = code.replace('"use strict";', `$&Object.defineProperty(exports, ${MARK}, {value: true});`);
  const helpers = /(function _interopRequire\w+\(obj\) \{ (?:return |if \()obj && obj)\.__esModule/g;
  return isTypeScript ? code : code.replace(helpers, (whole, start) => (source.includes(whole) ? whole : `${start}[${MARK}]`));
}

/** Sucrase applies that rule to `import x from`, and not to a `default` inside braces. So those become one. */
function defaultEdits(source, node) {
  const isDefault = ({ imported, local }) => (node.type === "ImportDeclaration" ? imported : local)?.name === "default";
  return node.specifiers.filter(isDefault).flatMap(({ start, end, local, exported }) => {
    const name = exported ? `__default${start}` : local.name;
    const statement = `;import ${name} from ${node.source.raw};${exported ? `export { ${name} as ${exported.name} };` : ""}`;
    return [[start, end + source.slice(end).match(/^(\s*,)?/)[0].length, ""], [node.end, node.end, statement]];
  });
}

module.exports = (source, isTypeScript) => {
  const convert = (text, transform) => require("_sucrase").transform(text, { transforms: [transform], disableESTransforms: true }).code;
  if (isTypeScript) source = convert(source, "typescript");
  const tree = parse(source, { ...OPTIONS, allowAwaitOutsideFunction: true });
  const methods = new Map();
  const [functions, waits, edits, requires] = [[], [], [], []];
  let [isModule, hasOwnRequire] = [false, false];
  walk(tree, (node) => {
    if (node.type === "MethodDefinition" || node.method) methods.set(node.value, node);
    if (node.type === "AwaitExpression" || node.await) waits.push(node);
    if (node.async) functions.push(node);
    if (node.meta?.name === "import") edits.push([node.start, node.end, "__meta"]);
    if (node.type === "ImportDeclaration" && node.source.value[0] === ".") edits.push(importCheck(node));
    if (node.source && node.specifiers) edits.push(...defaultEdits(source, node));
    if (node.name === "require") requires.push([node.start, node.end, "__ownRequire"]);
    hasOwnRequire ||= node.type === "VariableDeclarator" && node.id.name === "require";
    isModule ||= /^(Import|Export)/.test(node.type);
  });
  if (isModule && hasOwnRequire) edits.push(...requires); // it would hide the one that imports turn into
  for (const node of functions) if (!node.generator) edits.push(...watchEdits(source, node, methods.get(node) ?? node));
  // From the end, and outer functions first where two end together.
  for (const [start, end, text] of edits.reverse().sort((a, b) => b[0] - a[0] || b[1] - a[1])) {
    source = source.slice(0, start) + text + source.slice(end);
  }
  const hasExports = tree.body.some(({ type }) => type.startsWith("Export"));
  const awaits = waits.some((node) => !functions.some(({ start, end }) => start < node.start && node.end <= end));
  return { code: isModule ? withNodeInterop(convert(source, "imports"), source, hasExports, isTypeScript) : source, awaits };
};
