import unittest

from ludus.gladiators import SIDE, Field

from bot import step


class TestBot(unittest.TestCase):
    def test_walks_round_a_tower(self) -> None:
        field = Field.parse('{"step": 0, "fatigue": 1, "me": {"x": 0, "y": 0}}')
        field.damage = [[0] * SIDE for _ in range(SIDE)]
        field.towers = [["none"] * SIDE for _ in range(SIDE)]
        field.towers[0][1] = "plain"
        self.assertEqual(step(field), "down")
