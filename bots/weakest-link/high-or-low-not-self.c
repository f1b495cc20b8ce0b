// Tosses a coin between the smartest and the least smart opponent.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  return random_below(2) ? highest(others) : lowest(others);
}
