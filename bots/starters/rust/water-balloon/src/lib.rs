//! A Water Balloon Wars bot. The last player to hit gains when the balloon
//! bursts, and somebody nearby loses: so hit it, then get away.

use ludus::water_balloon::{Action, Bot, Setup, State, Stats, REACH_HEIGHT};

ludus::play_water_balloon!(Strategy);

#[derive(Default)]
struct Strategy {
    /// Since the balloon was last up high.
    has_hit: bool,
}

impl Bot for Strategy {
    fn stats(&mut self, _setup: &Setup) -> Stats {
        Stats {
            speed: 4.0,
            strength: 2.0,
            luck: 4.0,
        }
    }

    fn act(&mut self, state: &State) -> Action {
        let (me, balloon) = (state.me(), state.balloon);
        if balloon.height > REACH_HEIGHT {
            self.has_hit = false;
            state.move_towards(balloon.x, balloon.y)
        } else if state.in_reach() && !self.has_hit {
            self.has_hit = true;
            let x = me.stats.strength.copysign(balloon.x - me.x);
            Action::Hit { x, y: 0.0, z: 0.0 }
        } else {
            let x = -me.stats.speed.copysign(balloon.x - me.x);
            Action::Move { x, y: 0.0 }
        }
    }
}
