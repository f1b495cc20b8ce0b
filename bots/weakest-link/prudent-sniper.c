// A sniper that also turns on the smartest near the end, or when attacked from there.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  bool attacked_from_above = above(others, game->me) && last_vote(game, highest(others)) == game->me &&
                             last_vote(game, lowest(others)) != game->me;
  return count(others) < 3 || attacked_from_above ? highest(others) : sniper_vote(others, game->me);
}
