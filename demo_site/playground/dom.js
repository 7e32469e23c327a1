export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never HTML. */
export function element(tag, fields = {}, ...children) {
  const node = Object.assign(document.createElement(tag), fields);
  node.append(...children);
  return node;
}
