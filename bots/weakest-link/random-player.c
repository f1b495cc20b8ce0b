// Votes for a random opponent.
#include "game.h"

static int vote(const Game *game) { return random_member(opponents(game)); }
