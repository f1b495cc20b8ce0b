// Means to follow the crowd. By a quirk of the contest entry, its own vote and
// that of the player who left weigh 100 each, on the voter and not the target.
#include "game.h"

static int weight(const Game *game, int player) {
  Set others = opponents(game);
  bool quirk = !has(others, player) && last_vote(game, player);
  return count(others & voters_for(game, game->turn - 1, player)) + (quirk ? 100 : 0);
}

static int vote(const Game *game) {
  int heaviest = 1, most = 0;
  for (int player = 1; player < PLAYERS; player++) {
    int load = weight(game, player);
    if (load > most) heaviest = player, most = load;
  }
  int nearest = lowest(opponents(game));
  FOR_EACH(player, opponents(game)) {
    if (__builtin_abs(player - heaviest) <= __builtin_abs(nearest - heaviest)) nearest = player;
  }
  return nearest;
}
