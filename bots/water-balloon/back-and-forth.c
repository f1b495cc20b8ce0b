// Darts in for one hit on each balloon, and runs until the next one drops.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 6, .strength = 1, .luck = 3}; }

static bool has_hit;

static Action act(const Game *game, const Player *me) {
  const Balloon *balloon = &game->balloon;
  bool is_new = balloon->height == 30 && balloon->climb == 0;
  if (is_new) has_hit = false;
  if (has_hit) return flee(me, balloon->at);
  if (!in_reach(game, me)) return approach(me, balloon->at);
  has_hit = true;
  return hit((Vector){0, 0}, me->stats.strength);
}
