// Votes for the smartest opponent.
#include "game.h"

static int vote(const Game *game) { return highest(opponents(game)); }
