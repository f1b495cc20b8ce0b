// Weakest Link for house bots. A bot defines vote(). Players are known by
// smartness, and 0 is nobody. No bot needs state: a message has the whole history.
#pragma once

#include "../house.h"

enum { PLAYERS = 9, TURNS = 7 };

// A set of players: bit s for smartness s.
typedef uint32_t Set;

typedef struct {
  int32_t turn, me, pot;
  Set in;
  uint8_t votes[TURNS][PLAYERS];
  uint8_t tie;
} Game;
_Static_assert(sizeof(Game) == 80, "the message's layout");

static int vote(const Game *game);

EXPORT("weakest_link_v1") int32_t move(int32_t length) {
  (void)length;
  int32_t target = vote((const Game *)buffer);
  *(int32_t *)buffer = target;
  return sizeof target;
}

static inline Set only(int player) { return 1u << player; }
static inline bool has(Set set, int player) { return set >> player & 1; }
static inline int count(Set set) { return __builtin_popcount(set); }
static inline Set below(Set set, int player) { return set & (only(player) - 1); }
static inline Set above(Set set, int player) { return set & -only(player + 1); }

// These three need a set that is not empty.
static inline int lowest(Set set) { return __builtin_ctz(set); }
static inline int highest(Set set) { return 31 - __builtin_clz(set); }
static inline int nth_lowest(Set set, int index) {
  while (index-- > 0) set &= set - 1;
  return lowest(set);
}

static inline int random_member(Set set) { return nth_lowest(set, random_below(count(set))); }

// Runs the next statement for each member of a set, in rising order.
#define FOR_EACH(player, set) \
  for (int rest_ = (int)(set), player; rest_ && (player = lowest(rest_), true); rest_ &= rest_ - 1)

static inline Set opponents(const Game *game) { return game->in & ~only(game->me); }

// Whom a player voted for. There are no votes before turn 0.
static inline int vote_in(const Game *game, int turn, int voter) {
  return turn < 0 ? 0 : game->votes[turn][voter - 1];
}

static inline int last_vote(const Game *game, int voter) { return vote_in(game, game->turn - 1, voter); }

// Who voted for a target in a turn, whether still in or not.
static inline Set voters_for(const Game *game, int turn, int target) {
  Set voters = 0;
  for (int voter = 1; voter <= PLAYERS; voter++)
    if (vote_in(game, turn, voter) == target) voters |= only(voter);
  return voters;
}

// Who was still in during a past turn.
static inline Set field_in(const Game *game, int turn) {
  return (only(PLAYERS + 1) - only(1)) & ~voters_for(game, turn, 0);
}

static inline int votes_drawn(const Game *game, int target) {
  int drawn = 0;
  for (int turn = 0; turn < game->turn; turn++) drawn += count(voters_for(game, turn, target));
  return drawn;
}

static inline int votes_against_me(const Game *game, int voter) {
  int cast = 0;
  for (int turn = 0; turn < game->turn; turn++) cast += vote_in(game, turn, voter) == game->me;
  return cast;
}

typedef enum { TIES_TO_LESS_SMART, TIES_TO_SMARTER } Ties;

// The opponent with the highest score.
static inline int top_opponent(const Game *game, int (*score)(const Game *, int player), Ties ties) {
  int top = 0, top_score = INT32_MIN;
  FOR_EACH(player, opponents(game)) {
    int points = score(game, player);
    if (points > top_score || (points == top_score && ties == TIES_TO_SMARTER)) top = player, top_score = points;
  }
  return top;
}

// What the sniper strategy votes as `self`. Several other bots build on it.
static inline int sniper_vote(Set others, int self) {
  return count(below(others, self)) >= 2 ? lowest(others) : highest(others);
}
