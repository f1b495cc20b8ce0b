//! A Weakest Link bot. Players are known by their smartness, from 1 to 9.

use ludus::weakest_link::{Bot, Player, Turn};

ludus::play_weakest_link!(Strategy);

/// Fields added here are kept from move to move.
#[derive(Default)]
struct Strategy {}

impl Bot for Strategy {
    fn vote(&mut self, turn: &Turn) -> Player {
        let opponents: Vec<Player> = turn.opponents().collect(); // least smart first

        // Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
        if opponents[1] < turn.smartness {
            return opponents[0];
        }
        // A smarter player who has voted against me may do so again.
        for attack in turn.votes_against_me() {
            if attack.voter > turn.smartness && turn.is_in(attack.voter) {
                ludus::log!("paying back {}", attack.voter);
                return attack.voter;
            }
        }
        opponents[opponents.len() - 1]
    }
}
