"""Large fields, as raw bytes beside a line of JSON. docs/referees.md has the form."""

import array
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
    if isinstance(value, bytes | bytearray | array.array | memoryview) or getattr(value, "ndim", 0):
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
        if isinstance(first, bytes | bytearray) and all(type(row) is type(first) and len(row) == len(first) for row in items):
            return "u8", [len(items), len(first)], b"".join(items)
    except (struct.error, TypeError):  # rows of several lengths, or other things than small whole numbers
        pass
    return None


def _view(code: Any, shape: list[int], data: Any) -> memoryview:
    view = memoryview(data).cast("B")
    return view.cast(code, shape) if view else view


def read(fields: dict[str, Any]) -> None:
    """Puts in place the arrays that a message's line lists."""
    for listed in fields.pop("$", ()):
        code, shape = _CODES[listed["type"]], listed["shape"]
        data = bytearray(math.prod(shape) * struct.calcsize(code))
        sys.stdin.buffer.readinto(data)  # type: ignore[attr-defined]
        fields[listed["field"]] = _view(code, shape, data)


def imitate(value: Any) -> Any:
    """Makes such an array of nested lists, for a bot outside the sandbox."""
    shape, items = [], [value]
    while items and all(isinstance(row, list) and len(row) == len(items[0]) for row in items):
        shape.append(len(items[0]))
        items = [item for row in items for item in row]
    if not shape or not all(isinstance(item, int | float) for item in items):
        return value
    code = "?" if items and type(items[0]) is bool else "d" if items and type(items[0]) is float else "q"
    return _view(code, shape, bytearray(struct.pack(f"{len(items)}{code}", *items)))
