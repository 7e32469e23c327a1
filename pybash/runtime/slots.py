"""Fast attributes for a class that has many, and whose instances are copied."""

from typing import Any


def slotted(*undefined: str) -> Any:
    """Remake a class with a slot for each value in its body, and for the `undefined` names.

    Python reads a slot four times as fast as a default on the class or an entry of a copied `__dict__`. The class gets
    `_set_defaults` and `_copy`, which are written out because a loop of `setattr` is ten times slower.
    """

    def remake(cls: type) -> type:
        body = {name: value for name, value in vars(cls).items() if name not in ("__dict__", "__weakref__")}
        names = [name for name, value in body.items() if name[0] != "_" and not hasattr(value, "__get__")]
        defaults, slots = {name: body.pop(name) for name in names}, (*names, *undefined)
        source = "def _set_defaults(self):" + "".join(f"\n self.{name} = {name}" for name in names)
        source += "\ndef _copy(self):\n twin = object.__new__(self.__class__)"
        source += "".join(f"\n twin.{name} = self.{name}" for name in slots) + "\n return twin"
        exec(source, defaults, body)
        return type(cls)(cls.__name__, cls.__bases__, body | {"__slots__": slots})

    return remake
