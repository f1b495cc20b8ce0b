"""Fits NumPy to the sandbox. Its generators call seeded and wrapped: see scripts/python/edit_numpy.py."""

import importlib
import os
import sys
from typing import Any

import _ludus_dice

IS_THERE = "numpy._core._multiarray_umath" in sys.builtin_module_names
HOW_TO_GET = (
    "this runtime has no NumPy; the full one comes with a release of Ludus, "
    "or from scripts/build-python --install, and a served contest has the one that its organiser installed"
)
# NumPy would import these at their first use, and so in every match.
PRELOADED = "numpy numpy.random numpy.linalg numpy.fft numpy.ma numpy.typing numpy.rec zipfile encodings.cp437"


def preload() -> None:
    """Is called in the boot for scripts that import NumPy."""
    for name in PRELOADED.split():
        importlib.import_module(name)
    numpy = sys.modules["numpy"]
    repr(numpy.arange(4).reshape(2, 2).mean(axis=0))  # printing and reducing import more


def own_bits() -> Any:
    """The bit generator behind functions such as numpy.random.randint."""
    own = getattr(sys.modules.get("numpy.random.mtrand"), "_rand", None)
    return own and own._bit_generator


def seeded(bits: Any, unseeded: bool, *place: int) -> None:
    """The place is the address and the size of a bit generator's state, and then the words to set with it."""
    bits._ludus = (unseeded, place, *(bits._ludus or ())[2:])
    follow(bits)


def wrapped(legacy: Any, has_gauss_at: int) -> None:
    """A RandomState draws normal numbers in pairs, and the second may be left from start-up."""
    bits = legacy._bit_generator
    if bits._ludus and (not _ludus_dice.in_match[0] or not own_bits()):
        bits._ludus = (*bits._ludus[:2], legacy, has_gauss_at, 0)  # it is kept alive, since the host writes into it
        follow(bits)


def follow(bits: Any) -> None:
    """NumPy's own generator follows the match whatever start-up does to it, as random's does."""
    if not _ludus_dice.in_match[0]:
        unseeded, (address, size, *words), *legacy = bits._ludus
        _ludus_dice.follow(bits, address, size, unseeded or bits is own_bits(), *words, *legacy[1:])


def begin_start_up() -> None:
    if bits := own_bits():
        bits._legacy_seeding(int.from_bytes(os.urandom(4)))
