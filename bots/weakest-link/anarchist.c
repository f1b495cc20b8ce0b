// Votes for the smartest opponent. The contest entry had a second branch that
// could never run, so this is max-player's strategy, reached by another way.
#include "game.h"

static int vote(const Game *game) {
  int target = 0;
  FOR_EACH(player, opponents(game)) target = player;
  return target;
}
