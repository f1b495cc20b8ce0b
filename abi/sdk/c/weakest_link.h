// Weakest Link: include this and define weakest_link_vote.
// Players are known by their smartness, from 1 to 9.
#ifndef LUDUS_WEAKEST_LINK_H
#define LUDUS_WEAKEST_LINK_H

#include "ludus.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WL_PLAYERS = 9, WL_TURNS = 7 };

// Who leaves when several players draw the most votes.
enum {
    // Generated from game.toml: words of tie.
    // The least smart of the tied players leaves.
    WL_KEEP_SMARTER,
    // The smartest of them leaves.
    WL_REMOVE_SMARTER,
    // End of the generated part.
};

// What a bot knows when it votes. The next move overwrites it.
typedef struct {
    // Generated from game.toml: fields of vote.
    // From 0.
    int32_t turn;
    // The bot's own.
    int32_t smartness;
    // With this turn's money in.
    int32_t pot;
    // Who is still in, the bot included. A set of numbers from 1 to 9. Bit n is set for the
    // member n.
    uint32_t in;
    // votes[t][s - 1] is whom player s voted for in turn t, or 0 if s had left. As many as
    // turn says, up to 7.
    uint8_t votes[7][9];
    // Who leaves when several draw the most votes.
    uint8_t tie;
    // End of the generated part.
} wl_turn;

// The strategy: returns the player to vote for.
int weakest_link_vote(const wl_turn *turn);

// A vote cast in an earlier turn.
typedef struct {
    uint8_t turn, voter, target;
} wl_vote;

typedef struct {
    int count;
    wl_vote at[WL_TURNS * WL_PLAYERS];
} wl_votes;

typedef struct {
    int count;
    int at[WL_PLAYERS];
} wl_players;

// Whether a player is still in.
static inline bool wl_is_in(const wl_turn *t, int player) {
    return player >= 1 && player <= WL_PLAYERS && (t->in >> player & 1);
}

// The others who are still in, least smart first.
static inline wl_players wl_opponents(const wl_turn *t) {
    wl_players opponents;
    opponents.count = 0;
    for (int player = 1; player <= WL_PLAYERS; player++) {
        if (player != t->smartness && wl_is_in(t, player)) opponents.at[opponents.count++] = player;
    }
    return opponents;
}

// Whom voter voted for in a turn, or 0 if there was no such vote.
static inline int wl_vote_of(const wl_turn *t, int turn, int voter) {
    if (turn < 0 || turn >= t->turn || voter < 1 || voter > WL_PLAYERS) return 0;
    return t->votes[turn][voter - 1];
}

// The votes from turn first onwards: those for one player, or all if that is 0.
static inline wl_votes wl_votes_since(const wl_turn *t, int first, int player) {
    wl_votes votes;
    votes.count = 0;
    for (int turn = first; turn < t->turn; turn++) {
        for (int voter = 1; voter <= WL_PLAYERS; voter++) {
            int target = wl_vote_of(t, turn, voter);
            if (target == 0 || (player != 0 && target != player)) continue;
            wl_vote vote = {(uint8_t)turn, (uint8_t)voter, (uint8_t)target};
            votes.at[votes.count++] = vote;
        }
    }
    return votes;
}

// Every vote so far, by turn and then by voter.
static inline wl_votes wl_history(const wl_turn *t) { return wl_votes_since(t, 0, 0); }

// Last turn's votes, the bot's own and the leaver's included.
static inline wl_votes wl_last_votes(const wl_turn *t) { return wl_votes_since(t, t->turn - 1, 0); }

// Every vote so far for this bot.
static inline wl_votes wl_votes_against_me(const wl_turn *t) {
    return wl_votes_since(t, 0, t->smartness);
}

// Whom the bot voted for last turn, or 0 in the first turn.
static inline int wl_my_last_vote(const wl_turn *t) {
    return wl_vote_of(t, t->turn - 1, t->smartness);
}

LUDUS_EXPORT("weakest_link_v1") int32_t weakest_link_v1(int32_t length) {
    int32_t vote = weakest_link_vote((const wl_turn *)ludus_buffer(length));
    return ludus_reply(&vote, sizeof vote);
}

#ifdef __cplusplus
}
#endif

#endif
