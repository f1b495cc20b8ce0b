// Votes for the end of the field that is further away, minding the top more in later turns.
#include "game.h"

static double gap(int from, int to) { return to > from ? to - from : 0; }

static int vote(const Game *game) {
  int low = lowest(opponents(game)), high = highest(opponents(game));
  double upward = gap(game->me, high) / 4.5 * (0.25 + 0.75 * game->turn / 9);
  double downward = gap(low, game->me) / 3 * (1 - 0.75 * game->turn / 8);
  return upward > downward ? high : low;
}
