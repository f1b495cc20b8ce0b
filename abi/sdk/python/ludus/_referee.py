"""Lets a function be a game's referee. docs/referees.md has the lines that it exchanges with Ludus."""

import atexit
import math
import os
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ._host import IN_SANDBOX
from ._record import DECODER, ENCODER, Record

Referee = TypeVar("Referee", bound=Callable[["Match"], Iterable[float]])

# Events wait for the next ask, since an exchange costs more than they do. This keeps a line short.
_MOST_WAITING = 32 << 10


class Match:
    """One match, as its referee sees it. Seats count from 0."""

    seats: int
    rules: Any
    """The contest's settings: `match.rules.stones`."""
    random = random
    """The standard module, seeded from the match's dice."""

    def __init__(self, setup: Record) -> None:
        self.seats, self.rules = setup["seats"], setup["rules"]
        self._waiting: list[str] = []
        self._size = 0

    def ask(self, seat: int, kind: str, /, **fields: object) -> Any:
        """Sends a seat one of the manifest's messages. Returns the reply, or None after a fault."""
        self._add({"ask": kind, "seat": self._checked(seat), "message": fields})
        return self._send()[0]

    def ask_all(self, kind: str, messages: Mapping[int, object], /) -> dict[int, Any]:
        """Asks several seats at once, given each one's fields. Returns the replies by seat."""
        replies = []
        for seat, fields in messages.items():
            self._add({"ask": kind, "seat": self._checked(seat), "message": fields})
            if self._size > _MOST_WAITING:
                replies += self._send()
        return dict(zip(messages, replies + self._send(), strict=True))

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

    def _add(self, request: object) -> None:
        encoded = "".join(ENCODER(request, 0))
        if "NaN" in encoded or "Infinity" in encoded:
            encoded = "".join(ENCODER(_finite(DECODER.decode(encoded)), 0))
        self._waiting.append(encoded)
        self._size += len(encoded)

    def _note(self, request: object) -> None:
        self._add(request)
        if self._size > _MOST_WAITING:
            self._send()

    def _send(self) -> list[Any]:
        os.write(1, f"[{','.join(self._waiting)}]\n".encode())
        self._waiting, self._size = [], 0
        answers: list[Any] | str = DECODER.raw_decode(sys.stdin.buffer.readline().decode())[0]
        if isinstance(answers, str):
            raise ValueError(answers)  # noqa: TRY004 - the string is Ludus's word on a bad value
        return answers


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
    try:
        scores = referee(match)
    except Exception:
        if match._waiting:
            match._send()  # so that the replay goes up to the mistake
        raise
    if not isinstance(scores, Iterable) or isinstance(scores, Mapping):
        raise TypeError(f"a referee returns a list with a score for each seat, not {scores!r}")
    match._add({"scores": [int(score) if isinstance(score, bool) else score for score in scores]})
    match._send()
