"""QuickJS in WebAssembly, from quickjs-rs. Some of this uses its private parts, so its version is pinned."""

from collections.abc import Callable

import quickjs_rs
import wasmtime
from quickjs_rs import _wasmtime

from pybash.guests.sources import node_sources

_STACK_SIZE = 2 << 20
_RUNTIME_SIZE = 8 << 20  # its stack and static data


class Runtime:
    def __init__(self, call: Callable[[bytes], bytes], mailbox: str) -> None:
        self.call = call
        config = wasmtime.Config()
        config.max_wasm_stack = _STACK_SIZE
        _wasmtime._SHARED_ENGINE = wasmtime.Engine(config)
        self.sources = node_sources()

    def run(self, memory: int) -> str:
        """What went wrong with the runtime itself, if anything."""
        has_exited = False

        def call(request: str) -> str:
            nonlocal has_exited
            reply = "{}" if has_exited else self.call(request.encode()).decode()
            if request.startswith('["exit"'):
                has_exited, runtime._deadline = True, 0
            return reply

        def peek(_: str) -> str:
            """A promise's state. Its result takes its place in the global `__peeked`."""
            scope = engine.global_object()
            state = engine.promise_state(promise := scope.get("__peeked"))
            if state:
                scope.set("__peeked", result := engine.promise_result(promise))
                result.dispose()
            promise.dispose()
            scope.dispose()
            return str(state)

        try:
            with quickjs_rs.Runtime(memory_limit=memory) as runtime:
                context = runtime.new_context(timeout=1e9)
                engine = context._engine_ctx
                engine._inst.store.set_limits(memory_size=memory + _RUNTIME_SIZE)  # QuickJS's own count leaks
                context.register("__call", call)
                context.register("__source", lambda name: self.sources.get(name, ""))
                context.register("__peek", peek)
                context.eval(self.sources["_start"])
                while not has_exited:
                    if engine.run_pending_jobs() <= 0 and not has_exited:
                        context.eval("__turn()")
        except (quickjs_rs.QuickJSError, wasmtime.Trap) as error:
            return "" if has_exited else str(error)
        return ""
