// A sniper that first answers an attack from either end of the field.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  int low = lowest(others), high = highest(others);
  bool low_attacked = last_vote(game, low) == game->me, high_attacked = last_vote(game, high) == game->me;
  if (low_attacked != high_attacked) return low_attacked ? low : high;
  if (low_attacked) {
    int lead = count(voters_for(game, game->turn - 1, high)) - count(voters_for(game, game->turn - 1, low));
    if (lead != 0) return lead > 0 ? high : low;
  }
  return count(others) < 4 ? high : sniper_vote(others, game->me);
}
