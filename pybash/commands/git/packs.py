"""Reading objects out of a pack, with each one's size charged before it is unpacked."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from dulwich.pack import apply_delta

from pybash.kernel.budget import Budget

KINDS = {1: "commit", 2: "tree", 3: "blob", 4: "tag"}
_OFFSET_DELTA, _NAMED_DELTA = 6, 7
_CACHE_SIZE = 16 << 20


class Record(NamedTuple):
    """A whole object or, with the offset of a `base`, a delta against that."""

    kind: int
    data: bytes
    base: int | None
    end: int


def _number(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits to a byte, lowest first. Also where it ends."""
    value = 0
    for shift in range(0, 70, 7):
        value |= (data[at] & 127) << shift
        at += 1
        if data[at - 1] < 128:
            return value, at
    raise ValueError("overlong number in a pack")


class Pack:
    def __init__(self, data: bytes, offset_of: Callable[[bytes], int], budget: Budget) -> None:
        """`offset_of` takes a binary object name, and raises `KeyError` for an unknown one."""
        self.data, self.offset_of, self.budget = data, offset_of, budget
        self._recent: dict[int, tuple[str, bytes]] = {}
        self._recent_size = 0

    def record(self, start: int) -> Record:
        data = self.data
        header, at = _number(data, start)
        kind, size, base = header >> 4 & 7, header >> 7 << 4 | header & 15, None
        if kind == _OFFSET_DELTA:
            distance, more = -1, True
            while more and distance < start:
                distance, more = (distance + 1) << 7 | data[at] & 127, data[at] > 127
                at += 1
            base = start - distance
        elif kind == _NAMED_DELTA:
            base, at = self.offset_of(data[at : at + 20]), at + 20
        self.budget.reserve(size)
        inflater, content = zlib.decompressobj(), b""
        while not inflater.eof:
            block = data[at : at + size + size // 64 + 128]
            content += inflater.decompress(block, size + 1)
            if not block or len(content) > size:
                raise ValueError("bad object in a pack")
            at += len(block)
        return Record(kind, content, base, at - len(inflater.unused_data))

    def read(self, offset: int) -> tuple[str, bytes]:
        deltas: dict[int, bytes] = {}
        while not (found := self._recent.get(offset)):
            self.budget.check_time()
            record = self.record(offset)
            if record.base is None:
                found = self._remember(offset, KINDS[record.kind], record.data)
                break
            if record.base in deltas or record.base < 0:
                raise ValueError("bad delta in a pack")
            deltas[offset], offset = record.data, record.base
        for offset, delta in reversed(deltas.items()):
            self.budget.reserve(_number(delta, _number(delta, 0)[1])[0])
            found = self._remember(offset, found[0], b"".join(apply_delta(found[1], delta)))
        return found

    def _remember(self, offset: int, kind: str, data: bytes) -> tuple[str, bytes]:
        self._recent_size += len(data)
        if self._recent_size > _CACHE_SIZE:
            self._recent, self._recent_size = {}, len(data)
        self._recent[offset] = kind, data
        return kind, data
