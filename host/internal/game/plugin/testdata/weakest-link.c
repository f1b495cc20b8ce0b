// Weakest Link as a plugin. It goes with the built-in game's manifest and house
// bots, and records the same events. The player in seat k has smartness k + 1.
#include <stdbool.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("ludus_referee"), import_name(#name)))

IMPORT(ask) int32_t ask(int32_t seat, const void *message, int32_t length);
IMPORT(illegal) void illegal(int32_t seat, const char *reason, int32_t length);
IMPORT(record) void record(const char *event, int32_t length);
IMPORT(dice) uint64_t dice(const char *name, int32_t length, uint64_t n);

#define TEXT(literal) literal, sizeof literal - 1

enum { PLAYERS = 9, TURNS = PLAYERS - 2, REMOVE_SMARTER = 1 };

static union {
  struct {
    uint32_t seats, rules;
    double tie;
  } start;
  int32_t vote;
  double scores[PLAYERS];
  uint8_t room[1024];
} buffer;

// The whole state of a match is public, so it is also the message.
static struct {
  int32_t turn, smartness, pot;
  uint32_t players;
  uint8_t votes[TURNS][PLAYERS];
  uint8_t tie;
} state = {.players = ((1 << PLAYERS) - 1) << 1};

EXPORT(ludus_buffer) void *ludus_buffer(int32_t size) { return size <= (int32_t)sizeof buffer ? &buffer : 0; }

static char event[256];

#define PUT(literal) (__builtin_memcpy(end, literal, sizeof literal - 1), end += sizeof literal - 1)
#define PUT_DIGIT(digit) (*end++ = (char)('0' + (digit)))
#define PUT_POT() (state.pot > 99 ? PUT_DIGIT(state.pot / 100) : 0, PUT_DIGIT(state.pot / 10 % 10), PUT_DIGIT(state.pot % 10))

static bool is_in(int player) { return player >= 1 && player <= PLAYERS && state.players >> player & 1; }

// By default a player votes for itself.
static int ask_vote(int voter) {
  state.smartness = voter;
  if (ask(voter - 1, &state, sizeof state) < 0) return voter;
  if (is_in(buffer.vote)) return buffer.vote;
  illegal(voter - 1, TEXT("voted for a player who is not in"));
  return voter;
}

static void record_turn(int removed, bool tied) {
  char *end = event;
  PUT("{\"type\":\"turn\",\"text\":\"{"), PUT_DIGIT(removed - 1), PUT("} leaves\",\"turn\":"), PUT_DIGIT(state.turn);
  PUT(",\"pot\":"), PUT_POT(), PUT(",\"votes\":[");
  for (int seat = 0; seat < PLAYERS; seat++) {
    PUT_DIGIT(state.votes[state.turn][seat]);
    *end++ = seat < PLAYERS - 1 ? ',' : ']';
  }
  PUT(",\"removed\":"), PUT_DIGIT(removed), tied ? PUT(",\"tied\":true}") : PUT(",\"tied\":false}");
  record(event, (int32_t)(end - event));
}

static void play_turn(void) {
  uint8_t cast[PLAYERS] = {0}, drawn[PLAYERS + 1] = {0};
  for (uint32_t in = state.players; in; in &= in - 1) state.pot += __builtin_ctz(in);
  for (uint32_t in = state.players; in; in &= in - 1) {
    int voter = __builtin_ctz(in);
    drawn[cast[voter - 1] = (uint8_t)ask_vote(voter)]++;
  }
  __builtin_memcpy(state.votes[state.turn], cast, sizeof cast); // only now, since the vote is secret

  int most = 0;
  uint32_t weakest = 0;
  for (int player = 1; player <= PLAYERS; player++) most = drawn[player] > most ? drawn[player] : most;
  for (int player = 1; player <= PLAYERS; player++) weakest |= (uint32_t)(drawn[player] == most) << player;
  int removed = state.tie == REMOVE_SMARTER ? 31 - __builtin_clz(weakest) : __builtin_ctz(weakest);
  state.players &= ~(1u << removed);
  record_turn(removed, __builtin_popcount(weakest) > 1);
}

static int face_off(void) {
  int low = __builtin_ctz(state.players), high = 31 - __builtin_clz(state.players);
  int winner = (int)dice(TEXT("face-off"), (uint64_t)(low + high)) < low ? low : high;
  char *end = event;
  PUT("{\"type\":\"face-off\",\"text\":\"{"), PUT_DIGIT(winner - 1), PUT("} wins the pot\",\"pot\":"), PUT_POT();
  PUT(",\"finalists\":["), PUT_DIGIT(low), PUT(","), PUT_DIGIT(high), PUT("],\"winner\":"), PUT_DIGIT(winner), PUT("}");
  record(event, (int32_t)(end - event));
  return winner;
}

EXPORT(ludus_play_v1) int32_t play(int32_t length) {
  (void)length;
  state.tie = (uint8_t)buffer.start.tie;
  for (; state.turn < TURNS; state.turn++) play_turn();
  int winner = face_off();
  for (int player = 1; player <= PLAYERS; player++) buffer.scores[player - 1] = player == winner ? state.pot : 0;
  return sizeof buffer.scores;
}
