// Keeps the balloon for itself: it knocks it up, and away from the nearest rival.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 5, .strength = 2.5, .luck = 2.5}; }

static Action act(const Game *game, const Player *me) {
  if (!in_reach(game, me)) return approach(me, landing(&game->balloon));
  Vector away = between(nearest_rival(game, game->balloon.at)->at, game->balloon.at);
  return hit(resized(away, 0.6 * me->stats.strength), 0.8 * me->stats.strength);
}
