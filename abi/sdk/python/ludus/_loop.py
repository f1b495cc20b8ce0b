"""Reads each message from stdin, and writes the strategy's reply to stdout."""

import array
import atexit
import dataclasses
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from . import _arrays, testing
from ._host import IN_SANDBOX
from ._record import DECODER, ENCODER, Record

Strategy = TypeVar("Strategy", bound=Callable[[Any], object])

_Handler = tuple[Callable[[Any], object], type[Record] | None]

_handlers: dict[str, _Handler] = {}
_forms: dict[tuple[str, ...], type[Record]] = {}  # by their fields' names
_wanted: list[str] = []  # as arrays


def bot(strategy: Strategy) -> Strategy:
    """Makes a function the bot. It gets a message as a `Record`, and returns the reply.

    A reply is a dict, a Record or a dataclass, or just the value if there is one field.

    If a game has several kinds of message, one function gets them all, and reads
    `message.kind`. Or decorate one for each kind, and name it after that kind.
    """
    handle(getattr(strategy, "__name__", ""), None, strategy, strategy)
    return strategy


def arrays(*fields: str) -> None:
    """Has these fields of messages come as memoryviews, which is far quicker than lists if they are large.

    Read a cell as `turn.board[y, x]`, or take all of them with `numpy.asarray(turn.board)`. Call it at the top level.
    """
    _wanted.extend(fields)
    if IN_SANDBOX:
        __import__("_ludus_host").ask_for_arrays(_wanted)


def recognise(*forms: Any) -> None:
    """Has `bot` give a message that has just the fields of one of these Record dataclasses as that class."""
    for form in forms:
        names = tuple(field.name for field in dataclasses.fields(form))
        _forms[names] = _forms["kind", *names] = form


def handle(kind: str, form: type[Record] | None, answer: Callable[[Any], object], origin: object) -> None:
    """Has `answer` reply to one kind of message, which it gets as a `form`. A game's own `bot` calls this.

    `origin` is the author's function or class. Under an ordinary python3 the bot
    plays only if that is in the main script, so that tests can import it.
    """
    if not IN_SANDBOX and getattr(origin, "__module__", "") != "__main__":
        return
    if not _handlers:
        sys.stdout.flush()
        sys.stdout = sys.stderr
        atexit.register(_play)  # the rest of the script may define what the strategy needs
    _handlers[kind] = (answer, form)


def _play() -> None:
    if hasattr(sys, "last_value"):  # the script ended with an exception
        return
    only = next(iter(_handlers.values())) if len(_handlers) == 1 else None
    write = os.write
    for message in (not _wanted and _binary_messages()) or _json_messages():
        answer, form = only or _handler_for(message)
        if form and type(message) is not form:
            message.__class__ = form
        reply = answer(message)
        write(1, b"%d\n" % reply if type(reply) is int else ("".join(ENCODER(reply, 0)) + "\n").encode())


def _json_messages() -> Iterator[Record]:
    decode = DECODER.raw_decode
    for line in sys.stdin.buffer:
        head, has_arrays, rest = line.partition(b',"$":') if _wanted else (line, b"", b"")
        message = decode((head + b"}" if has_arrays else line).decode())[0]
        fields = message.__dict__
        if not IN_SANDBOX:
            testing.refuel()
            fields.update({name: _arrays.imitate(fields[name]) for name in _wanted if name in fields})
        elif has_arrays:
            _arrays.read(fields, rest)
        message.__class__ = _forms.get(tuple(fields), Record)
        yield message


def _binary_messages() -> Iterator[Record] | None:
    """The full runtime has a module in C that makes the same objects from a message's binary form."""
    table = "_ludus_message" in sys.builtin_module_names and __import__("_ludus_host").binary_messages()
    if not table:
        return None
    decoder = __import__("_ludus_message")
    forms = tuple(_forms.get(tuple(names), Record) for names in table["fields"])
    rows, names = array.array("i", table["rows"]).tobytes(), tuple(map(sys.intern, table["names"]))
    buffer = bytearray(table["size"] + 1)  # the host ends a message as it does a line
    decoder.prepare(rows, names, Record, forms, buffer)
    return iter(decoder.read, None)


def _handler_for(message: Record) -> _Handler:
    kind = getattr(message, "kind", None)
    if kind in _handlers:
        return _handlers[kind]
    decorated = " and ".join(_handlers)
    if kind is None:
        raise LookupError(f"this game has one kind of message, so only one of {decorated} can be the bot")
    raise LookupError(f"the bot has functions for {decorated}, and none named {kind}")
