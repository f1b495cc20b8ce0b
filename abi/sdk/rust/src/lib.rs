//! Write Ludus bots in Rust: implement a game's `Bot` trait, and name the type in that game's
//! macro. This page has what every game offers: random numbers, parameters, a log and fuel.
//!
//! A bot is made by `Default` at its first move of a match, and dropped with the match.

pub mod gladiators;
pub mod water_balloon;
pub mod weakest_link;

#[allow(dead_code)] // each game uses a part of it
mod ffi;
pub mod referee;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
#[doc(hidden)]
pub mod wire;

/// The next number of the seat's own stream, which differs from match to match.
pub fn random() -> u64 {
    ffi::host::random()
}

/// A random number from 0 to `n - 1`. Panics if `n` is 0.
pub fn random_below(n: usize) -> usize {
    (random() % n as u64) as usize
}

/// A random number from 0 up to, but not including, 1.
pub fn random_float() -> f64 {
    (random() >> 11) as f64 / (1u64 << 53) as f64
}

/// Fills bytes from the seat's stream. It can serve as the `getrandom` crate's custom backend.
pub fn random_fill(bytes: &mut [u8]) {
    for chunk in bytes.chunks_mut(8) {
        chunk.copy_from_slice(&random().to_le_bytes()[..chunk.len()]);
    }
}

/// The number that is set as in `fox.wasm:depth=3`, or else the default. It never changes.
pub fn param(name: &str, default: f64) -> f64 {
    ffi::host::param(name, default)
}

/// The fuel left in this move.
pub fn fuel() -> u64 {
    ffi::host::fuel()
}

/// Adds a line to the seat's log. A panic's message goes there too.
pub fn log(line: &str) {
    ffi::host::log(line)
}

/// Adds a line to the seat's log, formatted as by `println!`, which itself prints nothing here.
#[macro_export]
macro_rules! log {
    ($($arguments:tt)*) => {
        $crate::log(&::std::format!($($arguments)*))
    };
}

/// Exports a game's move function, which keeps one bot from move to move.
#[doc(hidden)]
#[macro_export]
macro_rules! export_move {
    ($name:ident, $game:ident, $bot:ty) => {
        #[no_mangle]
        extern "C" fn $name(_length: usize) -> usize {
            static mut BOT: Option<$bot> = None;
            // SAFETY: a module has one thread, and the host makes one move at a time.
            let bot = unsafe { &mut *::std::ptr::addr_of_mut!(BOT) };
            let bot = bot.get_or_insert_with(Default::default);
            // SAFETY: the host has just put this game's message in the buffer.
            unsafe { $crate::$game::answer(bot) }
        }
    };
}
