// Spares players 1 to 8 for as long as they vote as it does.
#include "game.h"

static int vote(const Game *game) {
  if (game->turn == 0) return 1;
  Set members = below(game->in, PLAYERS), agreed = 0;
  for (int turn = 0; turn < game->turn; turn++) {
    agreed = voters_for(game, turn, vote_in(game, turn, game->me));
    members &= agreed;
  }
  Set outsiders = opponents(game) & ~members;
  if (!outsiders) return lowest(opponents(game));
  return count(agreed) >= 3 ? lowest(outsiders) : highest(outsiders);
}
