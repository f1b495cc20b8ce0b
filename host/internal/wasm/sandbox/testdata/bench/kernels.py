"""The kernels of kernels.c again. Each line of input names one, and gives its size."""

import sys


def recursion(n: int) -> int:
    return n if n < 2 else recursion(n - 1) + recursion(n - 2)


def sieve(size: int) -> int:
    end, primes = 1 << size, 0
    composite = [False] * end
    for i in range(2, end):
        if not composite[i]:
            primes += 1
            for multiple in range(2 * i, end, i):
                composite[multiple] = True
    return primes


def matrix(n: int) -> int:
    a = [i % 7 + 0.5 for i in range(n * n)]
    b = [i % 5 - 1.25 for i in range(n * n)]
    product = [sum(a[row * n + k] * b[k * n + column] for k in range(n)) for row in range(n) for column in range(n)]
    return int(product[n * n // 2])


def playouts(size: int) -> int:
    state, won = 1, 0
    for _ in range(size * 30):
        players, pot = list(range(1, 10)), 0
        while len(players) > 2:
            votes = [0] * len(players)
            for smartness in players:
                state = state * 75 % 65537
                votes[state % len(players)] += 1
                pot += smartness
            del players[votes.index(max(votes))]
        if 5 in players:
            won += pot
    return won


for line in sys.stdin:
    name, size = line.split()
    print(globals()[name](int(size)))
