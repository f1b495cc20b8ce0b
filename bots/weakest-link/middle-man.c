// Like median-player, but upwards it takes its nearest neighbour.
#include "game.h"

static int vote(const Game *game) {
  Set duller = below(opponents(game), game->me), smarter = above(opponents(game), game->me);
  return lowest(count(duller) > count(smarter) ? duller : smarter);
}
