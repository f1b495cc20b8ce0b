// Punishes votes for itself, and after those, votes for smart players.
#include "game.h"

static int guilt(const Game *game, int voter) {
  int sum = 0;
  for (int turn = 0; turn < game->turn; turn++) {
    int target = vote_in(game, turn, voter);
    sum += target == game->me ? 1000000 : target;
  }
  return sum;
}

static int vote(const Game *game) { return top_opponent(game, guilt, TIES_TO_LESS_SMART); }
