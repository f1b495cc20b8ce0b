// Does nothing, and trusts to luck.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 1, .strength = 1, .luck = 8}; }

static Action act(const Game *game, const Player *me) {
  (void)game, (void)me;
  return wait();
}
