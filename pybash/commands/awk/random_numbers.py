"""rand and srand. A seed gives the numbers that it gives in gawk: BSD's additive generator, shuffled."""

import time
from collections.abc import Iterator

from pybash.commands.awk.values import whole

_DEGREE = 63
_TABLE = 512


def _additive(seed: int) -> Iterator[int]:
    state = [seed]
    while len(state) < _DEGREE:
        state.append((state[-1] or 123459876) * 16807 % 0x7FFFFFFF)
    while True:
        for rear in range(_DEGREE):
            front = (rear + 1) % _DEGREE
            state[front] = state[front] + state[rear] & 0xFFFFFFFF
            yield state[front] >> 1


def _shuffled(seed: int) -> Iterator[int]:
    numbers = _additive(seed)
    table = [next(numbers) for _ in range(_TABLE)]
    last = next(numbers)
    for number in numbers:
        slot = last % _TABLE
        last, table[slot] = table[slot], number
        yield last


class Random:
    def __init__(self) -> None:
        self._seed = 1
        self._numbers: Iterator[int] | None = None

    def seed(self, seed: float | None = None) -> float:
        previous, self._seed, self._numbers = self._seed, whole(time.time() if seed is None else seed), None
        return float(previous)

    def next(self) -> float:
        if self._numbers is None:
            self._numbers = _shuffled(self._seed & 0xFFFFFFFF)
            for _ in range(10 * _DEGREE):
                next(self._numbers)
        return (0.5 + (next(self._numbers) / 2**31 + next(self._numbers)) / 2**31) - 0.5
