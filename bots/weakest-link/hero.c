// Punishes votes for itself, and after those, votes for weak players.
#include "game.h"

static int bullying(const Game *game, int voter) {
  int sum = 0;
  for (int turn = 0; turn < game->turn; turn++) {
    int target = vote_in(game, turn, voter);
    sum += target == game->me ? 1000000 : PLAYERS - target;
  }
  return sum;
}

static int vote(const Game *game) { return top_opponent(game, bullying, TIES_TO_LESS_SMART); }
