# Ways to sort n numbers, and to do the n * n * n multiply-adds of a product of matrices. See plain.c.
import bisect
import heapq
import math
import operator
import sqlite3
import sys

NUMBERS = [1]
for _ in range(1 << 15):
    NUMBERS.append(NUMBERS[-1] * 75 % 65537)
del NUMBERS[0]
FLOATS = [float(x) for x in NUMBERS]
PAIRS = [(x, 0) for x in NUMBERS[:5000]]
MIXED = [x if x % 2 else float(x) for x in NUMBERS]
LARGE = [x + (1 << 40) for x in NUMBERS[:5000]]
DATABASE = sqlite3.connect(":memory:")
DATABASE.execute("create table numbers (x, y)").executemany("insert into numbers values (?, ?)", PAIRS)
if sys.version_info >= (3, 13):
    import numpy as np

    ARRAYS = {name: np.array(NUMBERS).astype(name) for name in ("f8", "f4", "i8", "i4", "i2")}


def heapsort(n):
    heap = NUMBERS[:n]
    heapq.heapify(heap)
    return [heapq.heappop(heap) for _ in range(n)][n // 2]


def insert(n):
    kept = []
    for x in NUMBERS[:n]:
        bisect.insort(kept, x)
    return kept[n // 2]


def order_by(n):
    return DATABASE.execute("select x from numbers where rowid <= ? order by x", (n,)).fetchall()[n // 2][0]


def by_rows(dot, numbers):
    def multiply(n):
        rows, columns = [numbers[i * n : i * n + n] for i in range(n)], [numbers[j : n * n : n] for j in range(n)]
        return [[dot(row, column) for column in columns] for row in rows][0][n // 2]

    return multiply


def loop(row, column):
    total = 0.0
    for a, b in zip(row, column):
        total += a * b
    return total


def on_matrix(product, kind="f8"):
    return lambda n: product(ARRAYS[kind][: n * n].reshape(n, n))[0, n // 2]


WAYS = {
    "sorted": lambda n: sorted(NUMBERS[:n])[n // 2],
    "sorted-floats": lambda n: sorted(FLOATS[:n])[n // 2],
    "sorted-pairs": lambda n: sorted(PAIRS[:n])[n // 2][0],
    "sorted-mixed": lambda n: sorted(MIXED[:n])[n // 2],
    "sorted-large": lambda n: sorted(LARGE[:n])[n // 2] - (1 << 40),
    "heapq": heapsort,
    "insort": insert,
    "sqlite": order_by,
    "np.lexsort": lambda n: ARRAYS["i8"][np.lexsort([ARRAYS["i8"][:n]])[n // 2]],
    "np.sort": lambda n: np.sort(ARRAYS["f8"][:n])[n // 2],
    "np.sort-i4": lambda n: np.sort(ARRAYS["i4"][:n])[n // 2],
    "np.sort-stable": lambda n: np.sort(ARRAYS["i8"][:n], kind="stable")[n // 2],
    "np.sort-heap": lambda n: np.sort(ARRAYS["i8"][:n], kind="heapsort")[n // 2],
    "np.sort-radix": lambda n: np.sort(ARRAYS["i2"][:n].view("u2"), kind="stable")[n // 2],
    "np.argsort": lambda n: ARRAYS["i8"][np.argsort(ARRAYS["i8"][:n])[n // 2]],
    "loop": by_rows(loop, FLOATS),
    "sum-map": by_rows(lambda row, column: sum(map(operator.mul, row, column)), FLOATS),
    "sumprod": by_rows(math.sumprod, FLOATS),
    "np.matmul": on_matrix(lambda a: a @ a),
    "np.matmul-i8": on_matrix(lambda a: a @ a, "i8"),
    "np.matmul-by-row": on_matrix(lambda a: np.array([row @ a for row in a])),
    "np.inner": on_matrix(lambda a: np.inner(a, a.T.copy())),
    "np.vecdot": on_matrix(lambda a: np.vecdot(a[:, None], a.T)),
    "np.dot": on_matrix(lambda a: a.dot(a)),
    "np.einsum": on_matrix(lambda a: np.einsum("ij,jk", a, a)),
    "np.broadcast": on_matrix(lambda a: (a[:, :, None] * a).sum(axis=1)),
}
for line in sys.stdin:
    way, size = line.split()
    print(int(WAYS[way](int(size))))
