const { timers } = require("_loop");

const later = (start, { signal } = {}) =>
  new Promise((resolve, reject) => {
    const timer = start(resolve);
    function abort() {
      timers.clearTimeout(timer);
      reject(Object.assign(new Error("The operation was aborted", { cause: signal.reason }), { name: "AbortError", code: "ABORT_ERR" }));
    }
    signal?.aborted ? abort() : signal?.addEventListener("abort", abort);
  });

const promises = {
  setTimeout: (delay, value, options) => later((resolve) => timers.setTimeout(resolve, delay, value), options),
  setImmediate: (value, options) => later((resolve) => timers.setImmediate(resolve, value), options),
};
module.exports = { ...timers, promises };
