// Votes for the least smart opponent.
#include "game.h"

static int vote(const Game *game) { return lowest(opponents(game)); }
