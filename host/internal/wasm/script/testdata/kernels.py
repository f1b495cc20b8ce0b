# Work of the kinds that bots do. Each line of stdin names a kernel.
import heapq
import json
import math
import random
import sys
from collections import Counter, deque

SIDE = 64


def fill():
    distance, queue = {(0, 0): 0}, deque([(0, 0)])
    while queue:
        x, y = cell = queue.popleft()
        for near in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= near[0] < SIDE and 0 <= near[1] < SIDE and near not in distance:
                distance[near] = distance[cell] + 1
                queue.append(near)
    return max(distance.values())


def negamax(stones):
    if stones == 0:
        return -1
    best = -1
    for take in range(1, min(3, stones) + 1):
        best = max(best, -negamax(stones - take))
    return best


def search():
    return negamax(15)


def integers():
    total = 0
    for i in range(40_000):
        total = (total * 31 + i) % 1_000_003
    return total


BOARD = json.dumps({"turn": 7, "snakes": [{"id": f"s{i}", "body": [[i, j] for j in range(30)]} for i in range(8)]})


def parse():
    return sum(len(json.loads(BOARD)["snakes"]) for _ in range(60))


class Node:
    def __init__(self):
        self.visits, self.wins, self.children = 1, 0.0, []

    def score(self, parent):
        return self.wins / self.visits + math.sqrt(2 * math.log(parent.visits) / self.visits)


def playouts():
    root, dice = Node(), random.Random(1)
    for _ in range(400):
        path = [root]
        while path[-1].children:
            path.append(max(path[-1].children, key=lambda child: child.score(path[-1])))
        path[-1].children = [Node() for _ in range(4)]
        won = dice.random()
        for node in path:
            node.visits += 1
            node.wins += won
    return max(child.visits for child in root.children)


HISTORY = "".join(random.Random(2).choices("RPS", k=3000))


def patterns():
    seen = Counter()
    for length in range(1, 5):
        for i in range(len(HISTORY) - length):
            seen[HISTORY[i : i + length] + ":" + HISTORY[i + length]] += 1
    return seen.most_common(1)[0][1]


# The last two were written after the runtime had been tuned.
COSTS = [[1 + (x * 7 + y * 13) % 9 for x in range(48)] for y in range(48)]


def routes():
    best, heap = [[math.inf] * 48 for _ in range(48)], [(0, 0, 0)]
    while heap:
        cost, x, y = heapq.heappop(heap)
        if cost < best[y][x]:
            best[y][x] = cost
            for a, b in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if 0 <= a < 48 and 0 <= b < 48:
                    heapq.heappush(heap, (cost + COSTS[b][a], a, b))
    return best[-1][-1]


def bitboards():
    def won(stones):
        return any((pairs := stones & stones >> step) & pairs >> 2 * step for step in (1, 6, 7, 8))

    def count(mine, both, depth):
        if depth == 0 or won(mine ^ both):
            return 1
        return sum(count(mine ^ both, both | both + (1 << 7 * column), depth - 1) for column in range(7))

    return count(0, 0, 5)


for line in sys.stdin:
    print(globals()[line.strip()](), flush=True)
