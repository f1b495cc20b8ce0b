// Trims the far end of the side of it that has more players.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  return count(below(others, game->me)) > count(above(others, game->me)) ? lowest(others) : highest(others);
}
