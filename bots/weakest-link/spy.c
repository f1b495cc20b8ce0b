// Means to vote for its nearest neighbour, but the contest entry compares each
// distance with its current pick's smartness, and so does this.
#include "game.h"

static int vote(const Game *game) {
  int pick = lowest(opponents(game));
  FOR_EACH(player, opponents(game)) {
    if (__builtin_abs(player - game->me) < pick) pick = player;
  }
  return pick;
}
