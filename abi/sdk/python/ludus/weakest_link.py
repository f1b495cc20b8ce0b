"""Makes a script a Weakest Link bot. Players are known by their smartness, from 1 to 9."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ._loop import handle, recognise
from ._record import Record

PLAYERS = 9
"""The number of players that a match begins with."""


class Vote(NamedTuple):
    """A vote cast in an earlier turn."""

    turn: int
    voter: int
    target: int


@dataclass(eq=False)
class Turn(Record):
    """What a bot knows when it votes."""

    # Generated from game.toml: fields of vote.
    turn: int
    """From 0."""
    smartness: int
    """The bot's own."""
    pot: int
    """With this turn's money in."""
    players: list[int]
    """Who is still in, the bot included. A set of numbers from 1 to 9."""
    votes: list[list[int]]
    """votes[t][s - 1] is whom player s voted for in turn t, or 0 if s had left. As many as
    turn says, up to 7.
    """
    tie: Literal["keep-smarter", "remove-smarter"]
    """Who leaves when several draw the most votes."""
    # End of the generated part.

    def opponents(self) -> list[int]:
        """The others who are still in, least smart first."""
        others = self.players.copy()
        others.remove(self.smartness)
        return others

    def is_in(self, player: int) -> bool:
        """Whether a player is still in."""
        return player in self.players

    def vote_of(self, turn: int, voter: int) -> int | None:
        """Whom a player voted for in a turn, or None if there was no such vote."""
        if 0 <= turn < len(self.votes) and 1 <= voter <= PLAYERS:
            return self.votes[turn][voter - 1] or None
        return None

    def history(self) -> list[Vote]:
        """Every vote so far, by turn and then by voter."""
        return self._votes_since(0)

    def last_votes(self) -> list[Vote]:
        """Last turn's votes, the bot's own and the leaver's included."""
        return self._votes_since(max(self.turn - 1, 0))

    def votes_against_me(self) -> list[Vote]:
        """Every vote so far for this bot."""
        me = self.smartness
        return [
            Vote(turn, voter, me)
            for turn, row in enumerate(self.votes)
            if me in row
            for voter, target in enumerate(row, 1)
            if target == me
        ]

    def my_last_vote(self) -> int | None:
        """Whom the bot voted for last turn, or None in the first turn."""
        return self.vote_of(self.turn - 1, self.smartness)

    def _votes_since(self, first: int) -> list[Vote]:
        return [
            tuple.__new__(Vote, (turn, voter, target))  # quicker than Vote()
            for turn, row in enumerate(self.votes[first:], first)
            for voter, target in enumerate(row, 1)
            if target
        ]


recognise(Turn)


def bot(vote: Callable[[Turn], int]) -> Callable[[Turn], int]:
    """Makes a function the bot. It returns the player to vote for."""
    handle("vote", Turn, vote, vote)
    return vote
