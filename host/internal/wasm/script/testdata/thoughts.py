# The same work as thoughts.js and thoughts.c. Each line of stdin names a piece.
import sys
from collections import deque

SIDE = 32


def fill():
    distance = [-1] * (SIDE * SIDE)
    distance[0] = 0
    queue = deque([0])
    while queue:
        cell = queue.popleft()
        x, y = cell % SIDE, cell // SIDE
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= nx < SIDE and 0 <= ny < SIDE and distance[ny * SIDE + nx] < 0:
                distance[ny * SIDE + nx] = distance[cell] + 1
                queue.append(ny * SIDE + nx)
    return distance[-1]


def negamax(stones):
    if stones == 0:
        return -1
    best = -1
    for take in range(1, min(3, stones) + 1):
        best = max(best, -negamax(stones - take))
    return best


def search():
    return negamax(13)


NUMBERS = [i * 7919 % 1009 for i in range(1000)]


def order():
    return sorted(NUMBERS)[500]


for line in sys.stdin:
    print(globals()[line.strip()]())
