// Picks a random opponent, and keeps voting for it until it is out.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  int target = last_vote(game, game->me);
  return has(others, target) ? target : random_member(others);
}
