// Gets under the balloon and slams it down.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 4, .strength = 1, .luck = 5}; }

static Action act(const Game *game, const Player *me) {
  return in_reach(game, me) ? hit((Vector){0, 0}, -1) : approach(me, game->balloon.at);
}
