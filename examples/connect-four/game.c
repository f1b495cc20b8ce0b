// The referee of Connect Four, on the raw ABI of docs/referees.md.
#include "board.h"

#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("ludus_referee"), import_name(#name)))

IMPORT(ask) int32_t ask(int32_t seat, const void *message, int32_t length);
IMPORT(illegal) void illegal(int32_t seat, const char *reason, int32_t length);
IMPORT(record) void record(const char *event, int32_t length);
IMPORT(dice) uint64_t dice(const char *name, int32_t length, uint64_t n);

#define TEXT(literal) literal, sizeof literal - 1

static union {
  struct {
    uint32_t seats, rules;
    double opening;
  } start;
  uint8_t column; // the reply
  double scores[2];
  uint8_t room[1024];
} buffer;

EXPORT(ludus_buffer) void *ludus_buffer(int32_t size) { return size <= (int32_t)sizeof buffer ? &buffer : 0; }

// Events are JSON, written piece by piece.
static char event[512], *end = event;

static void put(const char *text) {
  while (*text) *end++ = *text++;
}

static void put_digit(int digit) { *end++ = (char)('0' + digit); }

// Begins an event whose text begins with a bot's name.
static void begin(const char *type, int seat) {
  put("{\"type\":\""), put(type), put("\",\"seat\":"), put_digit(seat);
  put(",\"text\":\"{"), put_digit(seat), put("} ");
}

// Ends the text, and adds the board after a seat's move. A cell holds its
// owner's seat, or null. A winning line is listed as [column, row] pairs.
static void finish(Board board, int seat) {
  put("\",\"grid\":[");
  for (int row = 0; row < ROWS; row++) {
    put(row ? ",[" : "[");
    for (int column = 0; column < COLUMNS; column++) {
      Cells cell = cell_in_row(row, column);
      if (column) put(",");
      if ((board.mine | board.theirs) & cell) {
        put_digit(board.theirs & cell ? seat : 1 - seat);
      } else {
        put("null");
      }
    }
    put("]");
  }
  put("],\"line\":[");
  for (Cells line = fours(board.theirs); line; line &= line - 1) {
    int bit = __builtin_ctzll(line);
    put("["), put_digit(bit / STRIDE), put(","), put_digit(ROWS - 1 - bit % STRIDE), put(line & (line - 1) ? "]," : "]");
  }
  put("]}");
  record(event, (int32_t)(end - event));
  end = event;
}

// Returns a seat's column, or -1 if it forfeits.
static int ask_column(Board board, int seat) {
  Message message;
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      Cells cell = cell_in_row(row, column);
      message.board[row][column] = board.mine & cell ? MINE : board.theirs & cell ? THEIRS : EMPTY;
    }
  }
  message.open = 0;
  for (int column = 0; column < COLUMNS; column++) message.open |= can_drop(board, column) << column;
  if (ask(seat, &message, sizeof message) < 0) return -1;
  if (can_drop(board, buffer.column)) return buffer.column;
  illegal(seat, TEXT("the column must be from 0 to 6, and not full"));
  return -1;
}

static int32_t score(int seat, double points) {
  buffer.scores[seat] = points;
  buffer.scores[1 - seat] = 1 - points;
  return sizeof buffer.scores;
}

EXPORT(ludus_play_v1) int32_t play(int32_t length) {
  (void)length;
  int opening = (int)buffer.start.opening; // at most six discs, which can neither win nor overfill a column
  Board board = {0};
  for (int move = 0;; move++) {
    int seat = move % 2;
    int column = move < opening ? (int)dice(TEXT("opening"), COLUMNS) : ask_column(board, seat);
    if (column < 0) {
      begin("forfeit", seat), put("forfeits"), finish(board, 1 - seat);
      return score(seat, 0);
    }
    board = drop(board, column);
    begin("drop", seat), put(move < opening ? "is dealt column " : "plays column "), put_digit(column);
    put(is_lost(board) ? " and wins" : is_full(board) ? ", and it is a draw" : "");
    finish(board, seat);
    if (is_lost(board)) return score(seat, 1);
    if (is_full(board)) return score(seat, 0.5);
  }
}
