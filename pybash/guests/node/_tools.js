// The global `tools`: any chain of names can be called, and the host's `invoke_tool` answers.
const { call } = require("_bridge");

function tool(path) {
  function invoke(argument) {
    const result = call("tool", path.join("."), JSON.stringify(argument) ?? "");
    return result ? JSON.parse(result) : undefined;
  }
  // With a `then`, it would be taken for a promise.
  return new Proxy(invoke, { get: (_, name) => (typeof name === "string" && name !== "then" ? tool([...path, name]) : undefined) });
}

module.exports = tool([]);
