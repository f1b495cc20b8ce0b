// Spends next to nothing on strength. It waits at the edge of its reach, and
// taps the balloon only to be the last hitter.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 3, .strength = 0.01, .luck = 6.99}; }

static Action act(const Game *game, const Player *me) {
  if (in_reach(game, me)) return hit((Vector){0, 0}, -me->stats.strength);
  Vector centre = landing(&game->balloon);
  Vector outward = resized(between(centre, me->at), REACH_DISTANCE - 1);
  return approach(me, (Vector){centre.x + outward.x, centre.y + outward.y});
}
