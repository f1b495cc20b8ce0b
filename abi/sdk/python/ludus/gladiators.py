"""Makes a script a Gladiators bot. The entrance is at (0, 0); x runs right and y down."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ._loop import handle, recognise
from ._record import Record

SIDE = 10
"""The field's width and height."""

Direction = Literal["stay", "up", "right", "down", "left"]
Tower = Literal["none", "plain", "fire", "explosive"]

DIRECTIONS: tuple[Direction, ...] = ("up", "right", "down", "left")
"""The steps that go somewhere."""

_OFFSETS = {"stay": (0, 0), "up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


class Cell(NamedTuple):
    """A place on the field, or off it."""

    x: int
    y: int

    def next(self, step: Direction) -> "Cell":
        """The cell that a step leads to."""
        dx, dy = _OFFSETS[step]
        return tuple.__new__(Cell, (self.x + dx, self.y + dy))  # quicker than Cell()

    def on_field(self) -> bool:
        """Whether the cell is inside the field."""
        return 0 <= self.x < SIDE and 0 <= self.y < SIDE


EXIT = Cell(SIDE - 1, SIDE - 1)
"""The cell to reach."""


@dataclass(eq=False)
class Gladiator(Record):
    """A champion's nine attributes."""

    # Generated from game.toml: fields of gladiator.
    id: int
    """Unique in the match."""
    age: int
    """In years."""
    survival_probability: float
    """Of living into the next generation."""
    expected_generations: float
    """That it will live after this one."""
    emotional_intelligence: float
    physical_condition: float
    upper_body_strength: float
    lower_body_strength: float
    resistance: float
    """At the entrance."""
    # End of the generated part.


@dataclass(eq=False)
class Walker(Record):
    """A champion on the field."""

    # Generated from game.toml: fields of walker.
    x: int
    y: int
    resistance: float
    """What is left; 0 once it has fallen."""
    # End of the generated part.


@dataclass(eq=False)
class Field(Record):
    """What a bot knows when it steps."""

    # Generated from game.toml: fields of step.
    iteration: int
    """From 1."""
    step: int
    """Steps taken in this crossing, so from 0."""
    max_steps: int
    """The crossing ends after this many."""
    towers_move: bool
    """Whether towers move after each step of this iteration."""
    fatigue: float
    """The cost of a step, besides damage."""
    champion: Gladiator
    """The bot's own."""
    me: Walker
    opponent: Walker
    towers: list[list[Tower]]
    """towers[y][x] is what stands on a cell. Holds 10 rows of 10."""
    damage: list[list[int]]
    """damage[y][x] is the sum over the towers that reach a cell. Holds 10 rows of 10."""
    # End of the generated part.

    def here(self) -> Cell:
        """The cell of the bot's own champion."""
        return Cell(self.me.x, self.me.y)

    def is_open(self, cell: tuple[int, int]) -> bool:
        """Whether a cell is on the field and has no tower."""
        x, y = cell
        return 0 <= x < SIDE and 0 <= y < SIDE and self.towers[y][x] == "none"

    def cost(self, cell: tuple[int, int]) -> float:
        """The resistance lost by ending a step on an open cell."""
        x, y = cell
        return self.damage[y][x] + self.fatigue


recognise(Field)


_route: list[tuple[int, int]] = []


def show_route(route: Iterable[tuple[int, int]]) -> None:
    """Has replays draw the cells that the bot means to walk, this step's first.

    It lasts for this move, and keeps the first 100 cells that are on the field.
    It works only with this module's `bot`.
    """
    _route[:] = [(x, y) for x, y in route if 0 <= x < SIDE and 0 <= y < SIDE][: SIDE * SIDE]


def bot(step: Callable[[Field], Direction]) -> Callable[[Field], Direction]:
    """Makes a function the bot. It returns the next step."""

    def answer(field: Field) -> object:
        _route.clear()
        direction = step(field)
        return {"step": direction, "route": _route} if _route else direction

    handle("step", Field, answer, step)
    return step
