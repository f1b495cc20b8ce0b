// Votes from the bottom while two are below it, and then from the top.
#include "game.h"

static int vote(const Game *game) { return sniper_vote(opponents(game), game->me); }
