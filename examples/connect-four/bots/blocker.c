// Wins if it can, blocks if it must, and otherwise plays at random.
#include "../bot.h"

static int winning_column(Board board) {
  for (int column = 0; column < COLUMNS; column++) {
    if (can_drop(board, column) && is_lost(drop(board, column))) return column;
  }
  return -1;
}

static int choose(Board board) {
  int column = winning_column(board);
  if (column < 0) column = winning_column((Board){.mine = board.theirs, .theirs = board.mine});
  return column < 0 ? random_column(board) : column;
}
