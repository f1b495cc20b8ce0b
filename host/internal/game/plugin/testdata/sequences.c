// Counts Connect Four's sequences of moves with the example's own rules. The
// message is the depth, and the reply the count, each as a u64.
#include "../../../../../examples/connect-four/board.h"

static uint64_t buffer;

static uint64_t sequences(Board board, uint64_t depth) {
  if (depth == 0) return 1;
  if (is_lost(board)) return 0;
  uint64_t sum = 0;
  for (int column = 0; column < COLUMNS; column++) {
    if (can_drop(board, column)) sum += sequences(drop(board, column), depth - 1);
  }
  return sum;
}

__attribute__((export_name("ludus_buffer"))) void *ludus_buffer(int32_t size) {
  return size <= (int32_t)sizeof buffer ? &buffer : 0;
}

__attribute__((export_name("sequences"))) int32_t move(int32_t length) {
  buffer = sequences((Board){0}, buffer);
  return length;
}
