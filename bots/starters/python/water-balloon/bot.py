"""A Water Balloon Wars bot.

The last player to hit gains when the balloon bursts, and somebody nearby loses: so spike it, or else get away.
"""

import math

from ludus.water_balloon import REACH_HEIGHT, Action, Setup, State, Stats, bot, hit, move


@bot
class Strategy:
    """Attributes added here are kept from move to move."""

    def stats(self, setup: Setup) -> Stats:
        return Stats(speed=4, strength=1, luck=5)

    def act(self, state: State) -> Action:
        me, balloon = state.me(), state.balloon
        if balloon.height > REACH_HEIGHT:
            return state.move_towards(balloon.x, balloon.y)
        if state.in_reach():
            return hit(0, 0, -me.stats.strength)
        return move(-math.copysign(me.stats.speed, balloon.x - me.x), 0)
