"""A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved."""

import heapq

from ludus.gladiators import DIRECTIONS, EXIT, SIDE, Cell, Direction, Field, bot, show_route

# The top level runs once, before all matches, so tables belong here.
CELLS = [Cell(x, y) for y in range(SIDE) for x in range(SIDE)]
NEIGHBOURS = {cell: [cell.next(d) for d in DIRECTIONS if cell.next(d).on_field()] for cell in CELLS}

onwards: dict[Cell, Cell] = {}
"""The next cell on the best way out. It is kept from move to move."""


@bot
def step(field: Field) -> Direction:
    if field.step == 0 or field.towers_move:
        replan(field)
    here = field.here()
    route = [here]
    while route[-1] != EXIT:
        route.append(onwards[route[-1]])
    show_route(route[1:])
    return next(d for d in DIRECTIONS if here.next(d) == route[1])


def replan(field: Field) -> None:
    """Spreads out from the exit, cheapest cells first, until it reaches the champion."""
    onwards.clear()
    here = field.here()
    queue = [(field.cost(EXIT), EXIT)]
    while here not in onwards:
        cost, cell = heapq.heappop(queue)
        for neighbour in NEIGHBOURS[cell]:
            if neighbour not in onwards and field.is_open(neighbour):
                onwards[neighbour] = cell
                heapq.heappush(queue, (cost + field.cost(neighbour), neighbour))
