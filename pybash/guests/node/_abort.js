// The package abort-controller is older than reasons and the static methods.
const { AbortController: Controller, AbortSignal } = require("_signals");

const reasons = new WeakMap();
const failure = (name, code, message) => Object.defineProperties(new Error(message), { name: { value: name }, code: { value: code } });

class AbortController extends Controller {
  abort(reason = failure("AbortError", 20, "This operation was aborted")) {
    if (!this.signal.aborted) reasons.set(this.signal, reason);
    super.abort();
  }
}

function signalOf(arrange) {
  const controller = new AbortController();
  arrange((reason) => controller.abort(reason));
  return controller.signal;
}

Object.defineProperty(AbortSignal.prototype, "reason", { get() { return reasons.get(this); } });
AbortSignal.prototype.throwIfAborted = function () {
  if (this.aborted) throw this.reason;
};
AbortSignal.abort = (reason) => signalOf((abort) => abort(reason));
AbortSignal.timeout = (delay) => signalOf((abort) => setTimeout(abort, delay, failure("TimeoutError", 23, "The operation was aborted due to timeout")).unref());
AbortSignal.any = (signals) =>
  signalOf((abort) => {
    for (const signal of signals) signal.aborted ? abort(signal.reason) : signal.addEventListener("abort", () => abort(signal.reason));
  });
module.exports = { AbortController, AbortSignal };
