"""Large fields, as raw bytes beside a line of JSON. docs/referees.md has the form."""

import array
import functools
import json
import math
import struct
import sys
from typing import Any

_CODES = {"bool": "?", "f32": "f", "f64": "d"}
_CODES |= {f"i{8 * struct.calcsize(code)}": code for code in "bhiq"}
_CODES |= {f"u{8 * struct.calcsize(code)}": code for code in "BHIQ"}
_FAMILIES = {**dict.fromkeys("bhilqn", "i"), **dict.fromkeys("BHILQN", "u"), **dict.fromkeys("fd", "f")}
_SHORTEST = 8  # of a list or a row that is quicker to pack than to spell

Packed = tuple[str, list[int], bytes]  # the items' type, the shape and the items


def pack(value: Any) -> Packed | None:
    """Returns None for what is better sent as JSON."""
    if type(value) is list:
        return _pack_list(value) if value else None
    if getattr(value, "ndim", 0) or isinstance(value, (bytes, bytearray, array.array)):
        try:
            view = memoryview(value)
        except (TypeError, ValueError):  # such as NumPy's dates
            return None
        if view.shape and (view.format == "?" or view.format in _FAMILIES):
            kind = "bool" if view.format == "?" else f"{_FAMILIES[view.format]}{8 * view.itemsize}"
            return kind, list(view.shape), view.tobytes()
    return None


def _pack_list(items: list[Any]) -> Packed | None:
    first = items[0]
    try:
        if type(first) is int and len(items) >= 8 * _SHORTEST:
            return "i32", [len(items)], struct.pack(f"{len(items)}i", *items)
        if type(first) is list and len(first) >= _SHORTEST and type(first[0]) is int:
            row = struct.Struct(f"{len(first)}i").pack
            return "i32", [len(items), len(first)], b"".join([row(*each) for each in items])
        if type(first) in (bytes, bytearray) and all(type(r) is type(first) and len(r) == len(first) for r in items):
            return "u8", [len(items), len(first)], b"".join(items)
    except (struct.error, TypeError):  # rows of several lengths, or other things than small whole numbers
        pass
    return None


@functools.lru_cache(16)  # most messages list the same ones
def _listed(encoded: bytes) -> list[tuple[str, Any, list[int], int]]:
    forms = [(each["field"], _CODES[each["type"]], each["shape"]) for each in json.loads(encoded.rstrip()[:-1])]
    return [(field, code, shape, math.prod(shape) * struct.calcsize(code)) for field, code, shape in forms]


def read(fields: dict[str, Any], rest: bytes) -> None:
    """Puts in place the arrays that the rest of a message's line lists."""
    for field, code, shape, size in _listed(rest):
        data = bytearray(size)
        sys.stdin.buffer.readinto(data)  # type: ignore[union-attr]
        fields[field] = memoryview(data).cast(code, shape) if size else memoryview(data)


def imitate(value: Any) -> Any:
    """Makes such an array of nested lists, for a bot outside the sandbox."""
    shape, items = [], [value]
    while items and all(isinstance(row, list) and len(row) == len(items[0]) for row in items):
        shape.append(len(items[0]))
        items = [item for row in items for item in row]
    if not shape or not all(isinstance(item, int | float) for item in items):
        return value
    code = "?" if items and type(items[0]) is bool else "d" if items and type(items[0]) is float else "q"
    view: Any = memoryview(bytearray(struct.pack(f"{len(items)}{code}", *items)))
    return view.cast(code, shape) if view else view
