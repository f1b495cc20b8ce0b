"""Write Ludus bots in Python. This is a whole bot:

    import ludus

    @ludus.bot
    def vote(turn):
        print("pot:", turn.pot)  # goes to the log
        return max(p for p in turn.players if p != turn.smartness)

That works for any game. ludus.weakest_link, ludus.water_balloon and
ludus.gladiators each have a `bot` of their own, whose messages have types and
helpers. ludus.testing is for unit tests.

Global variables last from move to move, and every match starts from the state
that the script's top level left.
"""

from ._host import fuel, log, random, random_below, random_float
from ._loop import bot, handle
from ._record import Record

__all__ = ["Record", "bot", "fuel", "handle", "log", "random", "random_below", "random_float"]
