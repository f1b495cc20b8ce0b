// A Weakest Link bot. Players are known by their smartness, from 1 to 9.
#include <stdio.h>

#include "ludus/weakest_link.h"

int weakest_link_vote(const wl_turn *turn) {
    wl_players opponents = wl_opponents(turn); // least smart first

    // Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
    if (opponents.at[1] < turn->smartness) return opponents.at[0];

    // A smarter player who has voted against me may do so again.
    wl_votes attacks = wl_votes_against_me(turn);
    for (int i = 0; i < attacks.count; i++) {
        int voter = attacks.at[i].voter;
        if (voter > turn->smartness && wl_is_in(turn, voter)) {
            printf("paying back %d\n", voter);
            return voter;
        }
    }
    return opponents.at[opponents.count - 1];
}
