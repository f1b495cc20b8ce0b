//! Weakest Link: implement [`Bot`], and name the type in [`play_weakest_link!`](crate::play_weakest_link).

use crate::ffi;
use crate::wire::get;

/// A player, known by its smartness: from 1 to 9.
pub type Player = usize;

/// The number of players that a match begins with.
pub const PLAYERS: usize = 9;

const TURNS: usize = PLAYERS - 2;

/// A strategy.
pub trait Bot: Default {
    /// Returns the player to vote for.
    fn vote(&mut self, turn: &Turn) -> Player;
}

/// Makes a type that implements [`Bot`] this module's Weakest Link player.
#[macro_export]
macro_rules! play_weakest_link {
    ($bot:ty) => {
        $crate::export_move!(weakest_link_v1, weakest_link, $bot);
    };
}

/// Who leaves when several players draw the most votes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Tie {
    // Generated from game.toml: words of tie.
    /// The least smart of the tied players leaves.
    #[default]
    KeepSmarter,
    /// The smartest of them leaves.
    RemoveSmarter,
    // End of the generated part.
}

/// A vote cast in an earlier turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    pub turn: usize,
    pub voter: Player,
    pub target: Player,
}

/// What a bot knows when it votes.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Turn {
    // Generated from game.toml: fields of vote.
    /// From 0.
    pub turn: usize,
    /// The bot's own.
    pub smartness: Player,
    /// With this turn's money in.
    pub pot: u32,
    /// Who is still in, the bot included. A set of numbers from 1 to 9.
    pub still_in: u32,
    /// votes[t][s - 1] is whom player s voted for in turn t, or 0 if s had left. As many as
    /// turn says, up to 7.
    pub votes: [[u8; 9]; TURNS],
    /// Who leaves when several draw the most votes.
    pub tie: Tie,
    // End of the generated part.
}

impl Turn {
    /// Reads a saved message, as for a test.
    pub fn decode(b: &[u8]) -> Self {
        Turn {
            turn: get::<u32>(b, 0) as usize,
            smartness: get::<u32>(b, 4) as Player,
            pot: get(b, 8),
            still_in: get(b, 12),
            votes: std::array::from_fn(|t| std::array::from_fn(|s| b[16 + t * PLAYERS + s])),
            tie: [Tie::KeepSmarter, Tie::RemoveSmarter][usize::from(b[79])],
        }
    }

    /// Whether a player is still in.
    pub fn is_in(&self, player: Player) -> bool {
        (1..=PLAYERS).contains(&player) && (self.still_in >> player) & 1 != 0
    }

    /// The others who are still in, least smart first.
    pub fn opponents(&self) -> impl DoubleEndedIterator<Item = Player> + '_ {
        (1..=PLAYERS).filter(|&player| player != self.smartness && self.is_in(player))
    }

    /// Whom `voter` voted for in a turn, if there was such a vote.
    pub fn vote_of(&self, turn: usize, voter: Player) -> Option<Player> {
        let target = *self.votes.get(turn)?.get(voter.checked_sub(1)?)?;
        (target != 0).then_some(target.into())
    }

    /// Every vote so far, by turn and then by voter.
    pub fn history(&self) -> impl Iterator<Item = Vote> + '_ {
        self.votes_since(0)
    }

    /// Last turn's votes, the bot's own and the leaver's included.
    pub fn last_votes(&self) -> impl Iterator<Item = Vote> + '_ {
        self.votes_since(self.turn.saturating_sub(1))
    }

    /// Every vote so far for this bot.
    pub fn votes_against_me(&self) -> impl Iterator<Item = Vote> + '_ {
        self.history().filter(|vote| vote.target == self.smartness)
    }

    /// Whom the bot voted for last turn; nobody, in the first turn.
    pub fn my_last_vote(&self) -> Option<Player> {
        self.vote_of(self.turn.checked_sub(1)?, self.smartness)
    }

    fn votes_since(&self, first: usize) -> impl Iterator<Item = Vote> + '_ {
        (first..self.turn).flat_map(move |turn| {
            (1..=PLAYERS).filter_map(move |voter| {
                let target = self.vote_of(turn, voter)?;
                Some(Vote {
                    turn,
                    voter,
                    target,
                })
            })
        })
    }
}

/// # Safety
/// The buffer must hold this game's message.
#[doc(hidden)]
pub unsafe fn answer(bot: &mut impl Bot) -> usize {
    ffi::reply(bot.vote(ffi::message()))
}
