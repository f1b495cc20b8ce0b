// Votes along with the players whom it takes for snipers.
#include "game.h"

// What it expects of a sniper, or 0 for nothing. It forgets that it is in the field itself.
static int expected_vote(Set others, int player) {
  if (count(below(others, player)) >= 2) return lowest(others);
  return above(others, player) ? highest(others) : 0;
}

static int vote(const Game *game) {
  if (game->turn == 0) return 1;
  Set others = opponents(game);
  Set suspects = others & voters_for(game, 0, 1);
  for (int turn = 1; turn < game->turn; turn++) {
    Set others_then = field_in(game, turn) & ~only(game->me);
    FOR_EACH(player, suspects) {
      if (vote_in(game, turn, player) != expected_vote(others_then, player)) suspects &= ~only(player);
    }
  }
  if (suspects == others) return highest(others);
  if (!suspects) return sniper_vote(others, game->me);

  Set targets = 0;
  FOR_EACH(player, suspects) targets |= only(expected_vote(others, player));
  targets &= ~only(0);
  return highest(count(targets) == 1 ? targets : others);
}
