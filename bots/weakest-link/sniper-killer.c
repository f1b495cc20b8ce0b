// Hunts the players who have always voted as a sniper would.
#include "game.h"

static int vote(const Game *game) {
  if (game->turn == 0) return 1;
  Set suspects = opponents(game) & voters_for(game, 0, 1);
  for (int turn = 1; turn < game->turn; turn++) {
    Set field = field_in(game, turn);
    FOR_EACH(player, suspects) {
      if (vote_in(game, turn, player) != sniper_vote(field & ~only(player), player)) suspects &= ~only(player);
    }
  }
  return suspects ? lowest(suspects) : sniper_vote(opponents(game), game->me);
}
