"""What every game offers a bot: random numbers, parameters, a log and its fuel gauge."""

import os
import sys
from typing import TypeVar, cast

from . import testing

try:
    import _ludus_host as host  # type: ignore[import-not-found]
except ImportError:
    host = testing.host
    if "LUDUS_SEED" in os.environ:
        testing.seed(int(os.environ["LUDUS_SEED"]))

IN_SANDBOX = host is not testing.host

Number = TypeVar("Number", bool, int, float)


def random() -> int:
    """The next 64 bits of the seat's own stream, which differs from match to match.

    The standard `random` module is seeded from the same stream for each match.
    """
    bits: int = host.random()
    return bits


def random_below(n: int) -> int:
    """A random number from 0 to n - 1."""
    if n < 1:
        raise ValueError(f"random_below needs a number above 0, not {n}")
    return random() % n


def random_float() -> float:
    """A random number from 0 up to, but not including, 1."""
    return (random() >> 11) / (1 << 53)


def param(name: str, default: Number) -> Number:
    """The number that is set as in `fox.py:depth=3`, or else the default. It never changes, so read it once.

    With a bool as the default it is a bool, and with an int it is an int if it is whole.
    """
    value: float = host.param(name, float(default))
    if isinstance(default, bool):
        return value != 0
    return cast(Number, int(value) if isinstance(default, int) and value.is_integer() else value)


def fuel() -> int:
    """The fuel left in this move."""
    left: int = host.fuel()
    return left


def log(*values: object) -> None:
    """Adds a line to the seat's log. So does print."""
    print(*values, file=sys.stderr)
