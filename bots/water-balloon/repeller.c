// Closes in, and then drives the balloon straight away from itself.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 3, .strength = 3, .luck = 4}; }

static Action act(const Game *game, const Player *me) {
  if (in_reach(game, me)) return hit(resized(between(me->at, game->balloon.at), me->stats.strength), 0);
  return is_within(me, game->balloon.at, REACH_DISTANCE - 1) ? wait() : approach(me, game->balloon.at);
}
