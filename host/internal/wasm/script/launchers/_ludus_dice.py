"""Makes the generators that a script seeds in start-up differ from match to match.

Start-up runs once for all matches. So the host is told of each generator, and fills its state as a match
begins, unless it finds that the seed owed nothing to the clock or to chance.
"""

import array
import functools
import os
import random
import struct
import weakref
from collections.abc import Callable
from typing import Any

# Where _random.Random keeps its Mersenne Twister.
INDEX_AT, STATE_AT, STATE_SIZE = 8, 12, 624 * 4

device = 0
in_match = array.array("I", [1])  # 0 during start-up
watched: dict[int, object] = {}  # by address
refilled: dict[int, "array.array[int]"] = {}  # by a Random's id: 1 from then until its next gauss()


def follow(owner: object, address: int, size: int, unseeded: bool, *words: int) -> None:
    """Is called whenever the generator whose state is at an address has been seeded.

    `words` are pairs of an address and a value, which are set along with the state, for as long as `owner` lives.
    """
    if in_match[0]:
        return
    if address not in watched:
        try:
            watched[address] = weakref.ref(owner, lambda _: forget(address))
        except TypeError:
            watched[address] = owner
    os.write(device, struct.pack(f"<{3 + len(words)}I", address, size, unseeded, *words))


def forget(address: int) -> None:
    del watched[address]
    refilled.pop(address - STATE_AT, None)
    os.write(device, struct.pack("<3I", address, 0, 0))


def follow_twister(generator: random.Random, unseeded: bool, *words: int) -> None:
    at = id(generator)
    mark = refilled.setdefault(at, array.array("I", [0]))
    follow(generator, at + STATE_AT, STATE_SIZE, unseeded, at + INDEX_AT, 0, mark.buffer_info()[0], 1, *words)


def followed(stock: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(stock)
    def seed(self: random.Random, *values: Any, **named: Any) -> None:
        stock(self, *values, **named)
        if not in_match[0] and self is not random._inst:
            follow_twister(self, all(value is None for value in (*values, *named.values())))

    return seed


def watch_generators() -> None:
    stock = random.Random.gauss

    @functools.wraps(stock)
    def gauss(self: random.Random, mu: float = 0.0, sigma: float = 1.0) -> float:
        # It draws two numbers at a time, and the second may be left from start-up.
        mark = refilled.get(id(self))
        if mark and mark[0]:
            mark[0], self.gauss_next = 0, None  # type: ignore[attr-defined]
        return stock(self, mu, sigma)

    for name, method in (
        ("seed", followed(random.Random.seed)),
        ("setstate", followed(random.Random.setstate)),
        ("gauss", gauss),
    ):
        setattr(random.Random, name, method)
    random.gauss = random._inst.gauss


def begin_start_up() -> None:
    """The module's own generator follows the match, whatever start-up does to it."""
    global device
    device, in_match[0] = os.open("/.ludus/generator", os.O_RDWR), 0
    random.seed(os.urandom(8))
    follow_twister(random._inst, True, in_match.buffer_info()[0], 1)
