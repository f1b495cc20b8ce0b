// Takes a route of the fewest steps, found breadth first, whatever the damage on it.
#include "game.h"

static void plan(const Game *game, int start, Route *route) {
  bool seen[CELLS] = {false};
  uint8_t queue[CELLS], previous[CELLS];
  int head = 0, tail = 0;
  queue[tail++] = (uint8_t)start, seen[start] = true;
  while (head < tail && !seen[EXIT]) {
    int cell = queue[head++];
    for (int direction = LEFT; direction >= UP; direction--) {
      int next = neighbour(game, cell, direction);
      if (next == NOWHERE || seen[next]) continue;
      queue[tail++] = (uint8_t)next, seen[next] = true, previous[next] = (uint8_t)cell;
    }
  }
  if (seen[EXIT]) trace_back(previous, start, route);
}
