"""Walks to the nearest cell that does not have its own colour."""

import random
from collections import deque
from typing import Any

import ludus

ludus.arrays("board")  # so it is indexed as board[y, x]
WALL = 3
STEPS = [("north", 0, -1), ("east", 1, 0), ("south", 0, 1), ("west", -1, 0)]


@ludus.bot
def move(turn: Any) -> str:
    (height, width), colour = turn.board.shape, 1 + turn.seat % 2
    steps = random.sample(STEPS, 4)  # or both painters would go the same way
    x, y = turn.painters[turn.seat]
    seen, queue = {(x, y)}, deque([(x, y, "")])
    while queue:
        x, y, first = queue.popleft()
        for name, across, down in steps:
            to = x + across, y + down
            if to not in seen and 0 <= to[0] < width and 0 <= to[1] < height and turn.board[to[1], to[0]] != WALL:
                if turn.board[to[1], to[0]] != colour:
                    return first or name
                seen.add(to)
                queue.append((*to, first or name))
    return "stay"
