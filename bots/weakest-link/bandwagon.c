// Votes for whoever has drawn the most votes.
#include "game.h"

static int vote(const Game *game) { return top_opponent(game, votes_drawn, TIES_TO_LESS_SMART); }
