// Never hits. It runs from where the balloon will land, and rests when that is far off.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 6, .strength = 0.1, .luck = 3.9}; }

enum { SAFE_DISTANCE = 100 };

static Action act(const Game *game, const Player *me) {
  Vector splash = landing(&game->balloon);
  return is_within(me, splash, SAFE_DISTANCE) ? flee(me, splash) : wait();
}
