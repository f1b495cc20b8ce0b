"""Walks straight on, and now and then turns."""

import random
from typing import Any

import ludus

ludus.arrays("board")
heading = "stay"


@ludus.bot
def move(turn: Any) -> str:
    global heading
    if turn.turn == 0 or random.random() < 0.25:
        heading = random.choice(["north", "east", "south", "west"])
    return heading
