// Hits back at last turn's attackers. In one vote of ten it believes that its smartness is 10.
#include "game.h"

static int vote(const Game *game) {
  Set others = opponents(game);
  int self = random_below(10) == 0 ? 10 : game->me;
  Set attackers = others & voters_for(game, game->turn - 1, self);
  if (count(others) <= 3) return attackers ? random_member(attackers) : highest(others);
  if (!below(others, self)) return highest(others);
  return attackers && above(others, self) ? random_member(attackers) : lowest(others);
}
