"""Write Ludus bots in Python. This is a whole bot:

    import ludus

    @ludus.bot
    def vote(turn):
        print("pot:", turn.pot)  # goes to the log
        return max(p for p in turn.players if p != turn.smartness)

That works for any game. The messages of the built-in games also have helpers,
which ludus.weakest_link, ludus.water_balloon and ludus.gladiators describe.
Each of those has a `bot` of its own, with types. ludus.testing is for unit tests.

Global variables last from move to move, and every match starts from the state
that the script's top level left. A game's referee has `@ludus.game` in place of `@ludus.bot`.
"""

from . import gladiators, testing, water_balloon, weakest_link
from ._host import fuel, log, param, random, random_below, random_float
from ._loop import arrays, bot, handle, recognise
from ._record import Record
from ._referee import Match, game

__all__ = [
    "Match",
    "Record",
    "arrays",
    "bot",
    "fuel",
    "game",
    "gladiators",
    "handle",
    "log",
    "param",
    "random",
    "random_below",
    "random_float",
    "recognise",
    "testing",
    "water_balloon",
    "weakest_link",
]
