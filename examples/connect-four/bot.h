// What the house bots share: the ABI of docs/abi.md. Each defines choose.
#pragma once

#include "board.h"

#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("ludus"), import_name(#name)))

IMPORT(random) uint64_t ludus_random(void);
IMPORT(fuel) int64_t ludus_fuel(void);

static int choose(Board board);

static union {
  Message message;
  uint8_t column;
} buffer;

EXPORT(ludus_buffer) void *ludus_buffer(int32_t size) { return size <= (int32_t)sizeof buffer ? &buffer : 0; }

EXPORT(connect_four_v1) int32_t move(int32_t length) {
  (void)length;
  Board board = {0};
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      uint8_t owner = buffer.message.board[row][column];
      if (owner == MINE) board.mine |= cell_in_row(row, column);
      if (owner == THEIRS) board.theirs |= cell_in_row(row, column);
    }
  }
  buffer.column = (uint8_t)choose(board);
  return sizeof buffer.column;
}

static inline int random_column(Board board) {
  for (;;) {
    int column = (int)(ludus_random() % COLUMNS);
    if (can_drop(board, column)) return column;
  }
}
