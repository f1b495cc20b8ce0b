// Votes for whoever has voted for it the most.
#include "game.h"

static int vote(const Game *game) { return top_opponent(game, votes_against_me, TIES_TO_SMARTER); }
