//! Gladiators: implement [`Bot`], and name the type in [`play_gladiators!`](crate::play_gladiators).

use crate::ffi;
use crate::wire::get;
use std::array::from_fn;
use std::cell::RefCell;
use std::ops::{Index, IndexMut};

/// The field's width and height. The entrance is at (0, 0).
pub const SIDE: i32 = 10;
/// The cell to reach.
pub const EXIT: Cell = Cell {
    x: SIDE - 1,
    y: SIDE - 1,
};
/// The steps that go somewhere.
pub const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Right,
    Direction::Down,
    Direction::Left,
];

const CELLS: usize = (SIDE * SIDE) as usize;

/// A strategy.
pub trait Bot: Default {
    /// Returns the next step.
    fn step(&mut self, field: &Field) -> Direction;
}

/// Makes a type that implements [`Bot`] this module's Gladiators player.
#[macro_export]
macro_rules! play_gladiators {
    ($bot:ty) => {
        $crate::export_move!(gladiators_v1, gladiators, $bot);
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(i32)]
pub enum Direction {
    // Generated from game.toml: words of direction.
    #[default]
    Stay,
    /// y - 1.
    Up,
    /// x + 1.
    Right,
    /// y + 1.
    Down,
    /// x - 1.
    Left,
    // End of the generated part.
}

/// What stands on a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Tower {
    // Generated from game.toml: words of tower.
    #[default]
    None,
    /// Damage 1, range 1.
    Plain,
    /// Damage 2, range 2.
    Fire,
    /// Damage 4, range 2.
    Explosive,
    // End of the generated part.
}

/// A place on the field, or off it. `x` runs right and `y` down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// The cell that a step leads to.
    pub fn next(self, step: Direction) -> Cell {
        let Cell { x, y } = self;
        match step {
            Direction::Stay => self,
            Direction::Up => Cell { x, y: y - 1 },
            Direction::Right => Cell { x: x + 1, y },
            Direction::Down => Cell { x, y: y + 1 },
            Direction::Left => Cell { x: x - 1, y },
        }
    }

    /// Whether the cell is inside the field.
    pub fn on_field(self) -> bool {
        (0..SIDE).contains(&self.x) && (0..SIDE).contains(&self.y)
    }
}

/// A value for each cell, by row. Index it with a [`Cell`] that is on the field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Grid<T>(pub [[T; SIDE as usize]; SIDE as usize]);

impl<T: Copy> Grid<T> {
    pub fn filled(value: T) -> Self {
        Grid([[value; SIDE as usize]; SIDE as usize])
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.y as usize][cell.x as usize]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.y as usize][cell.x as usize]
    }
}

/// A champion's nine attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Gladiator {
    // Generated from game.toml: fields of gladiator.
    /// Unique in the match.
    pub id: u32,
    /// In years.
    pub age: u32,
    /// Of living into the next generation.
    pub survival_probability: f64,
    /// That it will live after this one.
    pub expected_generations: f64,
    pub emotional_intelligence: f64,
    pub physical_condition: f64,
    pub upper_body_strength: f64,
    pub lower_body_strength: f64,
    /// At the entrance.
    pub resistance: f64,
    // End of the generated part.
}

/// A champion on the field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Walker {
    // Generated from game.toml: fields of walker.
    pub x: i32,
    pub y: i32,
    /// What is left; 0 once it has fallen.
    pub resistance: f64,
    // End of the generated part.
}

/// What a bot knows when it steps. `towers_move` is the low byte of an `i32`.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Field {
    // Generated from game.toml: fields of step.
    /// From 1.
    pub iteration: u32,
    /// Steps taken in this crossing, so from 0.
    pub step: u32,
    /// The crossing ends after this many.
    pub max_steps: u32,
    /// Whether towers move after each step of this iteration.
    pub towers_move: bool,
    /// The cost of a step, besides damage.
    pub fatigue: f64,
    /// The bot's own.
    pub champion: Gladiator,
    pub me: Walker,
    pub opponent: Walker,
    /// towers[cell] is what stands on a cell.
    pub towers: Grid<Tower>,
    /// damage[cell] is the sum over the towers that reach a cell.
    pub damage: Grid<u8>,
    // End of the generated part.
}

impl Field {
    /// Reads a saved message, as for a test.
    pub fn decode(b: &[u8]) -> Self {
        const TOWERS: [Tower; 4] = [Tower::None, Tower::Plain, Tower::Fire, Tower::Explosive];
        let walker = |at| Walker {
            x: get(b, at),
            y: get(b, at + 4),
            resistance: get(b, at + 8),
        };
        let grid = |at: usize| from_fn(|y| from_fn(|x| b[at + y * SIDE as usize + x]));
        Field {
            iteration: get(b, 0),
            step: get(b, 4),
            max_steps: get(b, 8),
            towers_move: b[12] != 0,
            fatigue: get(b, 16),
            champion: Gladiator {
                id: get(b, 24),
                age: get(b, 28),
                survival_probability: get(b, 32),
                expected_generations: get(b, 40),
                emotional_intelligence: get(b, 48),
                physical_condition: get(b, 56),
                upper_body_strength: get(b, 64),
                lower_body_strength: get(b, 72),
                resistance: get(b, 80),
            },
            me: walker(88),
            opponent: walker(104),
            towers: Grid(grid(120).map(|row| row.map(|tower| TOWERS[usize::from(tower)]))),
            damage: Grid(grid(220)),
        }
    }

    /// The cell of the bot's own champion.
    pub fn here(&self) -> Cell {
        Cell {
            x: self.me.x,
            y: self.me.y,
        }
    }

    /// Whether a cell is on the field and has no tower.
    pub fn is_open(&self, cell: Cell) -> bool {
        cell.on_field() && self.towers[cell] == Tower::None
    }

    /// The resistance lost by ending a step on an open cell.
    pub fn cost(&self, cell: Cell) -> f64 {
        f64::from(self.damage[cell]) + self.fatigue
    }
}

thread_local! {
    static ROUTE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Has replays draw the cells that the bot means to walk, this step's first.
/// It lasts for this move, and keeps the first 100 cells that are on the field.
pub fn show_route(route: &[Cell]) {
    let cells = route.iter().filter(|cell| cell.on_field()).take(CELLS);
    ROUTE.set(cells.map(|cell| (cell.y * SIDE + cell.x) as u8).collect());
}

#[repr(C)]
struct Reply {
    step: Direction,
    route_length: usize,
    route: [u8; CELLS],
}

/// # Safety
/// The buffer must hold this game's message.
#[doc(hidden)]
pub unsafe fn answer(bot: &mut impl Bot) -> usize {
    let step = bot.step(ffi::message());
    let shown = ROUTE.take();
    let mut route = [0; CELLS];
    route[..shown.len()].copy_from_slice(&shown);
    let unused = CELLS - shown.len();
    ffi::reply(Reply {
        step,
        route_length: shown.len(),
        route,
    }) - unused
}
