//! A Water Balloon Wars bot. The last player to hit gains when the balloon
//! bursts, and somebody nearby loses: so spike it, or else get away.

use ludus::water_balloon::{Action, Bot, Setup, State, Stats, REACH_HEIGHT};

ludus::play_water_balloon!(Strategy);

/// Fields added here are kept from move to move.
#[derive(Default)]
struct Strategy {}

impl Bot for Strategy {
    fn stats(&mut self, _setup: &Setup) -> Stats {
        Stats {
            speed: 4.0,
            strength: 1.0,
            luck: 5.0,
        }
    }

    fn act(&mut self, state: &State) -> Action {
        let (me, balloon) = (state.me(), state.balloon);
        if balloon.height > REACH_HEIGHT {
            state.move_towards(balloon.x, balloon.y)
        } else if state.in_reach() {
            let z = -me.stats.strength;
            Action::Hit { x: 0.0, y: 0.0, z }
        } else {
            let x = -me.stats.speed.copysign(balloon.x - me.x);
            Action::Move { x, y: 0.0 }
        }
    }
}
