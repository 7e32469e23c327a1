"""factor: print the prime factors of numbers."""

import re
from itertools import count
from math import gcd

from pybash.commands import Arguments, Context, command, operands
from pybash.commands.shared.batches import Batch
from pybash.kernel.budget import Budget
from pybash.text import decode

_SMALL_PRIMES = [n for n in range(2, 300) if all(n % d for d in range(2, min(n, 18)))]
_WITNESSES = _SMALL_PRIMES[:20]  # the first 13 are proven enough below 3 * 10**24
_MOST_DIGITS = 500


class Options(Arguments):
    numbers: list[str] = operands("NUMBER")


def _is_prime(number: int) -> bool:
    """Miller and Rabin's test, for a number with no small factor."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in _WITNESSES:
        power = pow(witness, number >> twos, number)
        if (
            power != 1
            and power != number - 1
            and all((power := power * power % number) != number - 1 for _ in range(twos - 1))
        ):
            return False
    return True


async def _divisor(number: int, budget: Budget) -> int:
    """Pollard's rho."""
    for shift in count(1):
        slow = fast = 2
        for step in count(1):
            slow, fast = (slow * slow + shift) % number, (pow(fast * fast + shift, 2, number) + shift) % number
            if (found := gcd(slow - fast, number)) != 1:
                break
            if not step & 255:
                await budget.pause()
        if found != number:
            break
    return found


async def factors(number: int, budget: Budget) -> list[int]:
    found = []
    for prime in _SMALL_PRIMES:
        if prime * prime > number:
            break
        while not number % prime:
            found.append(prime)
            number //= prime
    unknown = [number] * (number > 1)
    while unknown:
        number = unknown.pop()
        if number < 300 * 300 or _is_prime(number):
            found.append(number)
        else:
            divisor = await _divisor(number, budget)
            unknown += [divisor, number // divisor]
        await budget.pause()
    return sorted(found)


@command("factor")
async def factor(ctx: Context, options: Options) -> None:
    output = Batch(ctx.stdout)

    async def show(words: list[str]) -> None:
        for word in words:
            if re.fullmatch(rf" *\+?[0-9]{{1,{_MOST_DIGITS}}}", word):
                output.append(" ".join([f"{int(word)}:", *map(str, await factors(int(word), ctx.budget))]) + "\n")
            else:
                await output.flush()
                await ctx.error(f"‘{word}’ is not a valid positive integer of up to {_MOST_DIGITS} digits")
        await output.flush()

    if options.numbers:
        return await show(options.numbers)
    async for block in ctx.stdin.line_blocks():
        await show(decode(block).split())
