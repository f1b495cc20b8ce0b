// Votes for whoever has drawn the fewest votes. The contest entry is not
// available, so this is our reading of its name.
#include "game.h"

static int obscurity(const Game *game, int player) { return -votes_drawn(game, player); }

static int vote(const Game *game) { return top_opponent(game, obscurity, TIES_TO_SMARTER); }
