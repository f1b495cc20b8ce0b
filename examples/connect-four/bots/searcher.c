// Searches with alpha-beta, one move deeper each time, until it has burnt a
// quarter of the move's fuel. So it is stronger where a contest allows more.
#include "../bot.h"

enum { WIN = 1000, BEYOND = 2 * WIN };

static const int centre_first[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};

static int64_t reserve; // the search stops when this much fuel is left
static bool stopped;

// How many lines of four that the other side has not blocked hold these discs, counting each disc.
static int prospects(Cells discs, Cells blockers) {
  const Cells every_cell = 0x3f * (Cells)0x40810204081; // six bits in each of the columns
  const int steps[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
  Cells open = every_cell & ~blockers;
  int sum = 0;
  for (int i = 0; i < 4; i++) {
    int step = steps[i];
    Cells pairs = open & open >> step;
    Cells first = pairs & pairs >> 2 * step;
    for (int k = 0; k < 4; k++) sum += count(first & discs >> k * step);
  }
  return sum;
}

// What the board is worth to the player who is to move. A sooner win is worth more.
static int search(Board board, int depth, int alpha, int beta) {
  if (is_lost(board)) return -WIN - depth;
  if (is_full(board)) return 0;
  if (depth == 0) return prospects(board.mine, board.theirs) - prospects(board.theirs, board.mine);
  if (depth > 1 && ludus_fuel() < reserve) stopped = true; // reading the gauge costs fuel too
  for (int i = 0; i < COLUMNS && alpha < beta && !stopped; i++) {
    if (!can_drop(board, centre_first[i])) continue;
    int value = -search(drop(board, centre_first[i]), depth - 1, -beta, -alpha);
    if (value > alpha) alpha = value;
  }
  return alpha;
}

static int choose(Board board) {
  reserve = ludus_fuel() / 4 * 3;
  stopped = false;
  int chosen = -1, free_cells = ROWS * COLUMNS - count(board.mine | board.theirs);
  for (int depth = 0; depth < free_cells; depth++) {
    int best = -1, most = -BEYOND;
    for (int i = 0; i < COLUMNS; i++) {
      if (!can_drop(board, centre_first[i])) continue;
      int value = -search(drop(board, centre_first[i]), depth, -BEYOND, -most);
      if (value > most) best = centre_first[i], most = value;
    }
    if (stopped) break; // half a search is worth nothing, and the first two never stop
    chosen = best;
    if (most >= WIN || most <= -WIN) break;
  }
  return chosen;
}
