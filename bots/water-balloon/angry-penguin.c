// Waddles to where the balloon will land, and smashes it down at the nearest rival.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 2, .strength = 5, .luck = 3}; }

static Action act(const Game *game, const Player *me) {
  if (!in_reach(game, me)) return approach(me, landing(&game->balloon));
  Vector aim = between(game->balloon.at, nearest_rival(game, game->balloon.at)->at);
  return hit(resized(aim, 0.6 * me->stats.strength), -0.8 * me->stats.strength);
}
