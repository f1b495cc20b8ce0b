// Stands still and pokes north-east, whether the balloon is there or not.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 1, .strength = 1, .luck = 8}; }

static Action act(const Game *game, const Player *me) {
  (void)game, (void)me;
  double part = 1 / __builtin_sqrt(2);
  return hit((Vector){part, part}, 0);
}
