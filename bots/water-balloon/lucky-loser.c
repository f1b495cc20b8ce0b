// Stakes nearly all on luck: it plods after the balloon, and swats it in a random direction.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 1, .strength = 0.5, .luck = 8.5}; }

static Action act(const Game *game, const Player *me) {
  if (!in_reach(game, me)) return approach(me, game->balloon.at);
  double x = random_unit() - 0.5, y = random_unit() - 0.5;
  return hit(resized((Vector){x, y}, me->stats.strength), 0);
}
