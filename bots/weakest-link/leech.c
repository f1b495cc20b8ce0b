// When smart, votes for its neighbour below; when not, for the smartest.
#include "game.h"

static int vote(const Game *game) {
  Set duller = below(opponents(game), game->me), smarter = above(opponents(game), game->me);
  return highest(!smarter || (game->me > 4 && duller) ? duller : smarter);
}
