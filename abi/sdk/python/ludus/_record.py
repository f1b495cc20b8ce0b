"""Messages and replies, and their JSON."""

import _json
import dataclasses
import enum
import json
from collections.abc import Iterable
from typing import Any, TypeVar

R = TypeVar("R", bound="Record")


class Record:
    """A message, a reply or a struct in one. Its fields are attributes: `turn.pot`.

    A field that is named like a keyword is `turn["in"]`.
    """

    def __init__(self, /, **fields: Any) -> None:
        self.__dict__ = fields

    @classmethod
    def parse(cls: type[R], line: str) -> R:
        """Reads a message from its JSON, as for a test."""
        message: R = DECODER.decode(line)
        message.__class__ = cls
        return message

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.__dict__ == other.__dict__

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.__dict__.items())
        return f"{type(self).__name__}({fields})"


def _adopt(fields: dict[str, Any]) -> Record:
    record = object.__new__(Record)
    record.__dict__ = fields
    return record


def _simplify(value: object) -> object:
    """Gives a form that JSON has to a part of a reply that lacks one."""
    if isinstance(value, Record):
        return value.__dict__
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a reply cannot hold a {type(value).__name__}")


DECODER = json.JSONDecoder(object_hook=_adopt)

# json.dumps would make one of these for every reply, which costs more than using it.
ENCODER = _json.make_encoder(
    None, _simplify, _json.encode_basestring_ascii, None, ":", ",", sort_keys=False, skipkeys=False, allow_nan=True
)
