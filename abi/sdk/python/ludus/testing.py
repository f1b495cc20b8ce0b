"""Stands in for Ludus under an ordinary python3. In a match it has no effect on `ludus`."""

import os
import random

READINGS_PER_MOVE = 1000
"""Nothing is metered, so fuel runs out after this many calls of ludus.fuel()."""


class _Host:
    def __init__(self) -> None:
        self.stream = random.Random(0)
        self.budget = self.left = 1_000_000_000
        self.params: dict[str, float] = {}

    def param(self, name: str, default: float) -> float:
        return float(self.params.get(name, os.environ.get("LUDUS_PARAM_" + name, default)))

    def random(self) -> int:
        return self.stream.getrandbits(64)

    def fuel(self) -> int:
        self.left = max(0, self.left - max(1, self.budget // READINGS_PER_MOVE))
        return self.left


host = _Host()


def seed(number: int) -> None:
    """Restarts the seat's stream and the standard `random` module, as a new match does."""
    host.stream.seed(number)
    random.seed(f"match {number}")


def refuel(amount: int | None = None) -> None:
    """Fills the gauge, as a new move does: to this amount, or to the same as before."""
    if amount is not None:
        host.budget = amount
    host.left = host.budget


def set_param(name: str, value: float) -> None:
    """Sets what ludus.param gives from now on. Until then that is LUDUS_PARAM_name in the environment, if any."""
    host.params[name] = value
