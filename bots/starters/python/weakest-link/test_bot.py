import unittest

from ludus.weakest_link import Turn

from bot import vote


class TestBot(unittest.TestCase):
    def test_removes_the_weakest(self) -> None:
        turn = Turn(turn=0, smartness=4, pot=45, players=list(range(1, 10)), votes=[], tie="keep-smarter")
        self.assertEqual(vote(turn), 1)
