// Searches depth first (right, down, left, up), undoes each step that leads to
// a dead end, and takes the first route that it finds. It keeps that route
// while the towers are at rest, and searches at every step while they move.
#include "game.h"

static Route found;
static int walked;

// A cell stays tried after an undo: no second visit could get further, and
// forgetting it would make the search exponential.
static bool search(const Game *game, int cell, bool *tried) {
  if (cell == EXIT) return true;
  tried[cell] = true;
  for (int turn = 0; turn < 4; turn++) {
    int next = neighbour(game, cell, turn < 3 ? RIGHT + turn : UP);
    if (next == NOWHERE || tried[next]) continue;
    found.cells[found.length++] = (uint8_t)next;
    if (search(game, next, tried)) return true;
    found.length--;
  }
  return false;
}

static void plan(const Game *game, int start, Route *route) {
  bool on_route = walked > 0 && walked < found.length && found.cells[walked - 1] == start;
  if (game->step == 0 || game->towers_move || !on_route) {
    bool tried[CELLS] = {false};
    found.length = walked = 0;
    search(game, start, tried);
  }
  for (int i = walked++; i < found.length; i++) route->cells[route->length++] = found.cells[i];
}
