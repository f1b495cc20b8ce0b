"""Lets a function be a game's referee. docs/referees.md has the lines that it exchanges with Ludus."""

import atexit
import math
import os
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ._arrays import pack
from ._host import IN_SANDBOX
from ._record import DECODER, ENCODER, Record

Referee = TypeVar("Referee", bound=Callable[["Match"], Iterable[float]])

# Ludus reads a line when it ends, which is at the next ask or at this many bytes.
_LONGEST_LINE = 1 << 20
_PLAIN = {int, float, bool, str}
_ABSENT = object()


class Match:
    """One match, as its referee sees it. Seats count from 0."""

    seats: int
    rules: Any
    """The contest's settings: `match.rules.stones`."""
    sides: list[list[int]]
    """Each side's seats. Without sides in the manifest, each seat is one."""
    case: Any
    """Has `name` and `text`. It is None if the contest has no cases."""
    random = random
    """The standard module, seeded from the match's dice."""

    def __init__(self, setup: Record) -> None:
        self.seats, self.rules, self.case = setup["seats"], setup["rules"], getattr(setup, "case", None)
        self.sides = getattr(setup, "sides", None) or [[seat] for seat in range(self.seats)]
        self._waiting = ""  # the part of the line that is not written yet
        self._joint = "["
        self._arrays: list[bytes] = []
        self._size = 0

    def ask(self, seat: int, kind: str, /, **fields: object) -> Any:
        """Sends a seat one of the manifest's messages. Returns the reply, or None after a fault."""
        self._add_message({"ask": kind, "seat": self._checked(seat)}, fields)
        return self._send()[0]

    def ask_all(self, kind: str, messages: Mapping[int, object] | Iterable[int], /, **shared: object) -> dict[int, Any]:
        """Asks several seats at once, given each one's own fields or just the seats. Returns the replies by seat.

        Keywords are fields that all of them get, and are encoded once. So is any one list that is in all messages.
        """
        given: Any = messages  # a test for Mapping would be slow
        own: dict[int, object] = dict(given) if hasattr(given, "keys") else {seat: {} for seat in given}
        seats = [self._checked(seat) for seat in own]
        common = _common(list(own.values()))
        if shared := shared | common:
            self._add_message({"share": kind}, shared)
        replies, encoded = [], "".join(ENCODER(kind, 0))
        for seat, fields in zip(seats, own.values(), strict=True):
            if shared and fields == {}:
                self._add_text(f'{{"ask":{encoded},"seat":{seat},"shared":true,"message":{{}}}}')
            else:
                self._add_message({"ask": kind, "seat": seat, "shared": bool(shared)}, fields, common)
            if self._size > _LONGEST_LINE:
                replies += self._send()
        return dict(zip(own, replies + self._send(), strict=True))

    def illegal(self, seat: int, reason: str) -> None:
        """Charges a seat for its last reply, which the rules forbid."""
        self._note({"illegal": str(reason)[:1000], "seat": self._checked(seat)})

    def record(self, kind: str, text: str = "", /, **fields: object) -> None:
        """Adds an event to the replay. "{0}" in the text is shown as the bot in seat 0."""
        self._note({"record": {**fields, "type": kind, "text": text}})

    def dice(self, name: str, n: int) -> int:
        """A number from 0 to n - 1, from a stream that no other draw moves."""
        if not (isinstance(n, int) and 0 < n < 1 << 63):
            raise ValueError(f"dice needs a whole number above 0, not {n!r}")
        self._add({"dice": str(name), "below": n})
        draw: int = self._send()[0]
        return draw

    def _checked(self, seat: int) -> int:
        if not (isinstance(seat, int) and 0 <= seat < self.seats):
            raise ValueError(f"there is no seat {seat!r}: the match has seats 0 to {self.seats - 1}")
        return int(seat)

    def _add_message(self, request: dict[str, Any], fields: object, shared: Iterable[str] = ()) -> None:
        """Leaves out the shared fields, and sends large ones as arrays."""
        if type(fields) is dict:
            spelt: dict[str, object] = {}
            for name, value in fields.items():
                if type(value) in _PLAIN:
                    spelt[name] = value
                elif name in shared:
                    continue
                elif packed := pack(value):
                    request.setdefault("arrays", []).append({"field": name, "type": packed[0], "shape": packed[1]})
                    self._arrays.append(packed[2])
                    self._size += len(packed[2])
                else:
                    spelt[name] = value
            fields = spelt
        request["message"] = fields
        self._add(request)

    def _add(self, request: object) -> None:
        encoded = "".join(ENCODER(request, 0))
        if "NaN" in encoded or "Infinity" in encoded:
            encoded = "".join(ENCODER(_finite(DECODER.decode(encoded)), 0))
        self._add_text(encoded)

    def _add_text(self, encoded: str) -> None:
        self._waiting += self._joint + encoded
        self._joint = ","
        self._size += len(encoded)

    def _note(self, request: object) -> None:
        """Writes it at once, so that Ludus has it even if the referee never gets to its next ask."""
        self._add(request)
        os.write(1, self._waiting.encode())
        self._waiting = ""
        if self._size > _LONGEST_LINE:
            self._send()

    def _send(self) -> list[Any]:
        os.write(1, f"{self._waiting}]\n".encode() if self._size else b"[]\n")
        for data in self._arrays:
            os.write(1, data)
        self._waiting, self._joint, self._arrays, self._size = "", "[", [], 0
        answers: list[Any] | str = DECODER.raw_decode(sys.stdin.buffer.readline().decode())[0]
        if isinstance(answers, str):
            raise ValueError(answers)  # noqa: TRY004 - the string is Ludus's word on a bad value
        return answers


def _common(messages: list[Any]) -> dict[str, object]:
    """The fields that are the very same object in several messages."""
    if len(messages) < 2 or messages[0] == {} or not all(type(fields) is dict for fields in messages):
        return {}
    return {
        name: value
        for name, value in messages[0].items()
        if type(value) not in _PLAIN and all(fields.get(name, _ABSENT) is value for fields in messages)
    }


def _finite(value: object) -> object:
    """Spells the numbers that JSON lacks as Ludus reads them."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, Record):
        return {name: _finite(field) for name, field in value.__dict__.items()}
    return [_finite(item) for item in value] if isinstance(value, list) else value


def game(referee: Referee) -> Referee:
    """Makes a function the game's referee. It gets a `Match`, and returns a score for each seat."""
    if IN_SANDBOX:
        sys.stdout = sys.stderr
        atexit.register(_play, referee)  # the rest of the script may define what the referee needs
    return referee


def _play(referee: Callable[[Match], Iterable[float]]) -> None:
    if hasattr(sys, "last_value"):  # the script ended with an exception
        return
    match = Match(DECODER.decode(sys.stdin.buffer.readline().decode()))
    scores = referee(match)
    if not isinstance(scores, Iterable) or isinstance(scores, Mapping):
        raise TypeError(f"a referee returns a list with a score for each seat, not {scores!r}")
    match._add({"scores": [int(score) if isinstance(score, bool) else score for score in scores]})
    match._send()
