# Floods a 32 x 32 grid in every move, as a beginner would, and then makes a legal move in any built-in game.

from collections import deque

import ludus

SIDE = 32


def flood():
    distance = {(0, 0): 0}
    queue = deque([(0, 0)])
    while queue:
        x, y = queue.popleft()
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= cell[0] < SIDE and 0 <= cell[1] < SIDE and cell not in distance:
                distance[cell] = distance[x, y] + 1
                queue.append(cell)
    return distance


@ludus.bot
def move(message):
    assert flood()[SIDE - 1, SIDE - 1] == 2 * (SIDE - 1)
    if hasattr(message, "smartness"):
        return message.players[0]
    if hasattr(message, "towers"):
        return "stay"
    return {"speed": 1, "strength": 1, "luck": 1} if message.kind == "setup" else "wait"
