// Drops its discs anywhere.
#include "../bot.h"

static int choose(Board board) { return random_column(board); }
