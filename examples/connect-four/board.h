// The rules of Connect Four, for the referee and the house bots.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ROWS = 6, COLUMNS = 7 };

// A set of cells has a bit for each, column by column from the bottom, as in
// John Tromp's Fhourstones. A spare bit above each column keeps a line from
// running on into the next.
typedef uint64_t Cells;
enum { STRIDE = ROWS + 1 };

// The discs of the player who is to move, and the other's.
typedef struct {
  Cells mine, theirs;
} Board;

static inline Cells cell_at(int column, int height) { return (Cells)1 << (column * STRIDE + height); }

static inline int count(Cells cells) { return __builtin_popcountll(cells); }

static inline bool is_full(Board board) { return count(board.mine | board.theirs) == ROWS * COLUMNS; }

static inline bool can_drop(Board board, int column) {
  return column >= 0 && column < COLUMNS && !((board.mine | board.theirs) & cell_at(column, ROWS - 1));
}

// The board after a move, as the other player sees it.
static inline Board drop(Board board, int column) {
  Cells taken = board.mine | board.theirs;
  Cells landing = (taken + cell_at(column, 0)) & ~taken; // the carry rises to the first free cell
  return (Board){.mine = board.theirs, .theirs = board.mine | landing};
}

static inline Cells fours_along(Cells discs, int step) {
  Cells pairs = discs & discs >> step;
  Cells first = pairs & pairs >> 2 * step;
  return first | first << step | first << 2 * step | first << 3 * step;
}

// Those of the discs that are part of four in a row.
static inline Cells fours(Cells discs) {
  return fours_along(discs, 1) | fours_along(discs, STRIDE) | fours_along(discs, STRIDE - 1) |
         fours_along(discs, STRIDE + 1);
}

// Whether the last move won.
static inline bool is_lost(Board board) { return fours(board.theirs) != 0; }

// The message "drop" of game.toml.
enum { EMPTY, MINE, THEIRS };
typedef struct {
  uint8_t board[ROWS][COLUMNS];
  uint8_t open; // a bit for each column
} Message;

static inline Cells cell_in_row(int row, int column) { return cell_at(column, ROWS - 1 - row); }
