// Runs diagonally after the balloon, and swings upwards whenever it is near, however high.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 3, .strength = 3, .luck = 4}; }

static double stride(double gap) {
  double size = 3 / __builtin_sqrt(2);
  return gap > 0 ? size : gap < 0 ? -size : 0;
}

static Action act(const Game *game, const Player *me) {
  if (is_within(me, game->balloon.at, REACH_DISTANCE)) {
    double sideways = 3 * (random_unit() - 0.5);
    return hit((Vector){0, sideways}, __builtin_sqrt(9 - sideways * sideways));
  }
  Vector way = between(me->at, game->balloon.at);
  return move((Vector){stride(way.x), stride(way.y)});
}
