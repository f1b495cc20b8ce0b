// Gets under the balloon and lobs it east.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 5, .strength = 3, .luck = 2}; }

static Action act(const Game *game, const Player *me) {
  return in_reach(game, me) ? hit((Vector){2, 0}, 2) : approach(me, game->balloon.at);
}
