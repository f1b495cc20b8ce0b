//! Water Balloon Wars: implement [`Bot`], and name the type in [`play_water_balloon!`](crate::play_water_balloon).

use crate::ffi;
use crate::wire::get;

/// The most that speed, strength and luck may add up to.
pub const STAT_POINTS: f64 = 10.0;
/// A hit counts only if the balloon is at most this high.
pub const REACH_HEIGHT: f64 = 10.0;
/// A hit counts only if the balloon is at most this far away in the plane.
pub const REACH_DISTANCE: f64 = 4.0;

/// A strategy.
pub trait Bot: Default {
    /// Called once, when a match begins.
    fn stats(&mut self, setup: &Setup) -> Stats;
    /// Called at every step.
    fn act(&mut self, state: &State) -> Action;
}

/// Makes a type that implements [`Bot`] this module's Water Balloon Wars player.
#[macro_export]
macro_rules! play_water_balloon {
    ($bot:ty) => {
        $crate::export_move!(water_balloon_v1, water_balloon, $bot);
    };
}

/// What a bot knows when a match begins.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Setup {
    // Generated from game.toml: fields of setup.
    pub player_count: usize,
    /// How many the match has.
    pub steps: u32,
    /// Among the players, from 0.
    pub my_index: usize,
    // End of the generated part.
}

/// Each is above 0, and their sum at most [`STAT_POINTS`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Stats {
    // Generated from game.toml: fields of stats.
    /// The longest move.
    pub speed: f64,
    /// The longest hit.
    pub strength: f64,
    pub luck: f64,
    // End of the generated part.
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Balloon {
    // Generated from game.toml: fields of balloon.
    pub x: f64,
    pub y: f64,
    pub height: f64,
    pub vx: f64,
    pub vy: f64,
    pub vz: f64,
    // End of the generated part.
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Player {
    // Generated from game.toml: fields of player.
    pub x: f64,
    pub y: f64,
    pub stats: Stats,
    // End of the generated part.
}

/// What a bot knows when it acts.
#[derive(Clone, Copy, Debug, Default)]
pub struct State<'a> {
    /// From 0.
    pub step: u32,
    /// How many the match has.
    pub steps: u32,
    pub balloon: Balloon,
    pub players: &'a [Player],
    /// In `players`.
    pub my_index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, i32)]
pub enum Action {
    /// Does nothing for a step.
    Wait,
    /// Goes by (x, y), which may be no longer than the bot's speed.
    Move { x: f64, y: f64 },
    /// Pushes the balloon along (x, y, z), which may be no longer than the bot's strength.
    Hit { x: f64, y: f64, z: f64 },
}

impl Setup {
    /// Reads a saved message, as for a test.
    pub fn decode(b: &[u8]) -> Self {
        Setup {
            player_count: get::<u32>(b, 4) as usize,
            steps: get(b, 8),
            my_index: get::<u32>(b, 12) as usize,
        }
    }
}

impl State<'_> {
    /// Reads a saved message, as for a test. Its players are never freed.
    pub fn decode(b: &[u8]) -> Self {
        let setup = Setup::decode(b);
        let [x, y, height, vx, vy, vz] = std::array::from_fn(|i| get(b, 24 + 8 * i));
        let players = (0..setup.player_count).map(|player| {
            let [x, y, speed, strength, luck] =
                std::array::from_fn(|i| get(b, 72 + 40 * player + 8 * i));
            let stats = Stats {
                speed,
                strength,
                luck,
            };
            Player { x, y, stats }
        });
        State {
            step: get(b, 16),
            steps: setup.steps,
            balloon: Balloon {
                x,
                y,
                height,
                vx,
                vy,
                vz,
            },
            players: players.collect::<Vec<_>>().leak(),
            my_index: setup.my_index,
        }
    }

    /// The bot's own place and stats.
    pub fn me(&self) -> Player {
        self.players[self.my_index]
    }

    /// How far the bot is from a point in the plane.
    pub fn distance_to(&self, x: f64, y: f64) -> f64 {
        let (dx, dy) = (x - self.me().x, y - self.me().y);
        (dx * dx + dy * dy).sqrt()
    }

    /// Whether a hit would count now.
    pub fn in_reach(&self) -> bool {
        let Balloon { x, y, height, .. } = self.balloon;
        height <= REACH_HEIGHT && self.distance_to(x, y) <= REACH_DISTANCE
    }

    /// Goes straight to a point, or as far as the bot's speed allows.
    pub fn move_towards(&self, x: f64, y: f64) -> Action {
        let me = self.me();
        let share = (me.stats.speed / self.distance_to(x, y)).min(1.0);
        Action::Move {
            x: (x - me.x) * share,
            y: (y - me.y) * share,
        }
    }
}

const KIND_SETUP: i32 = 0;

/// Both kinds of message: the first ends after `setup`.
#[repr(C)]
struct Message {
    kind: i32,
    setup: Setup,
    step: u32,
    balloon: Balloon,
    players: [Player; 64],
}

/// # Safety
/// The buffer must hold this game's message.
#[doc(hidden)]
pub unsafe fn answer(bot: &mut impl Bot) -> usize {
    let message: &Message = ffi::message();
    if message.kind == KIND_SETUP {
        return ffi::reply(bot.stats(&message.setup));
    }
    ffi::reply(bot.act(&State {
        step: message.step,
        steps: message.setup.steps,
        balloon: message.balloon,
        players: &message.players[..message.setup.player_count],
        my_index: message.setup.my_index,
    }))
}
