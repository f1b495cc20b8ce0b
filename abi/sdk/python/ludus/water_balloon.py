"""Makes a script a Water Balloon Wars bot."""

import math
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from ._loop import handle, recognise
from ._record import Record

STAT_POINTS = 10
"""The most that speed, strength and luck may add up to."""
REACH_HEIGHT = 10
"""A hit counts if the balloon is at most this high,"""
REACH_DISTANCE = 4
"""and at most this far away in the plane."""


@dataclass(eq=False)
class Setup(Record):
    """Opens a match."""

    # Generated from game.toml: fields of setup.
    player_count: int
    steps: int
    """How many the match has."""
    my_index: int
    """Among the players, from 0."""
    # End of the generated part.


@dataclass(eq=False)
class Stats(Record):
    """Each is above 0, and their sum at most STAT_POINTS."""

    # Generated from game.toml: fields of stats.
    speed: float
    """The longest move."""
    strength: float
    """The longest hit."""
    luck: float
    # End of the generated part.


@dataclass(eq=False)
class Balloon(Record):
    """The balloon's place and velocity."""

    # Generated from game.toml: fields of balloon.
    x: float
    y: float
    height: float
    vx: float
    vy: float
    vz: float
    # End of the generated part.


@dataclass(eq=False)
class Player(Record):
    """A player's place and stats."""

    # Generated from game.toml: fields of player.
    x: float
    y: float
    stats: Stats
    # End of the generated part.


@dataclass(eq=False)
class Action(Record):
    """What a bot does in a step. Make one with wait, move or hit."""

    verb: Literal["wait", "move", "hit"]
    x: float
    y: float
    z: float


def wait() -> Action:
    """Does nothing for a step."""
    return Action("wait", 0, 0, 0)


def move(x: float, y: float) -> Action:
    """Goes by (x, y), which may be no longer than the bot's speed."""
    return Action("move", x, y, 0)


def hit(x: float, y: float, z: float) -> Action:
    """Pushes the balloon along (x, y, z), which may be no longer than the bot's strength."""
    return Action("hit", x, y, z)


@dataclass(eq=False)
class State(Setup):
    """What a bot knows when it acts. It shows what earlier players did in this step."""

    step: int
    """From 0."""
    balloon: Balloon
    players: list[Player]

    def me(self) -> Player:
        """The bot's own place and stats."""
        return self.players[self.my_index]

    def distance_to(self, x: float, y: float) -> float:
        """How far the bot is from a point in the plane."""
        me = self.me()
        dx, dy = x - me.x, y - me.y
        return math.sqrt(dx * dx + dy * dy)

    def in_reach(self) -> bool:
        """Whether a hit would count now."""
        balloon = self.balloon
        return balloon.height <= REACH_HEIGHT and self.distance_to(balloon.x, balloon.y) <= REACH_DISTANCE

    def move_towards(self, x: float, y: float) -> Action:
        """Goes straight to a point, or as far as the bot's speed allows."""
        me, distance = self.me(), self.distance_to(x, y)
        share = me.stats.speed / distance if distance > me.stats.speed else 1
        return move((x - me.x) * share, (y - me.y) * share)


recognise(Setup, State)


class Bot(Protocol):
    """A strategy."""

    def stats(self, setup: Setup, /) -> Stats:
        """Is called once, when a match begins."""

    def act(self, state: State, /) -> Action:
        """Is called at every step."""


B = TypeVar("B", bound=Bot)


def bot(strategy: type[B]) -> type[B]:
    """Makes a class the bot. Each match has a new instance, made without arguments."""
    if not (hasattr(strategy, "stats") and hasattr(strategy, "act")):
        raise TypeError("a Water Balloon Wars bot is a class with the methods stats and act")
    instance: Bot

    def begin(setup: Setup) -> Stats:
        nonlocal instance
        instance = strategy()
        return instance.stats(setup)

    handle("setup", Setup, begin, strategy)
    handle("state", State, lambda state: instance.act(state), strategy)
    return strategy
