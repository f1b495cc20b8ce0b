// Votes for the middle opponent; of two in the middle, the smarter.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  return nth_lowest(others, count(others) / 2);
}
