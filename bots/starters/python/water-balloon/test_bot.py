import unittest

from ludus.water_balloon import Balloon, Player, State, Stats, hit

from bot import Strategy


class TestBot(unittest.TestCase):
    def test_spikes_a_balloon_in_reach(self) -> None:
        me = Player(x=0, y=0, stats=Stats(speed=4, strength=1, luck=5))
        balloon = Balloon(x=1, y=1, height=8, vx=0, vy=0, vz=-5)
        state = State(player_count=1, steps=1000, my_index=0, step=4, balloon=balloon, players=[me])
        self.assertEqual(Strategy().act(state), hit(0, 0, -1))
