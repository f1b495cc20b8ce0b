// Runs from the balloon for the whole match.
#include "game.h"

static Stats stats(void) { return (Stats){.speed = 8, .strength = 1, .luck = 1}; }

static Action act(const Game *game, const Player *me) { return flee(me, game->balloon.at); }
