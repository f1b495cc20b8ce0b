// Steps to a random free neighbour.
#include "game.h"

static void plan(const Game *game, int start, Route *route) {
  uint8_t choices[4];
  int count = 0;
  for (int direction = UP; direction <= LEFT; direction++) {
    int next = neighbour(game, start, direction);
    if (next != NOWHERE) choices[count++] = (uint8_t)next;
  }
  if (count > 0) route->cells[route->length++] = choices[random_below(count)];
}
