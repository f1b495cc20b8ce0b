//! Write a game's referee in Rust.
//!
//! A referee's own code uses `ludus::game`, which `ludus build` makes of `game.toml`. That module's
//! `Match` has all that [`Match`] has, and adds the rules and a typed method for each message.
//! [`random`](crate::random) and its kin draw from the match's own stream.

use crate::ffi;
use std::fmt::Write;

/// One match, as its referee sees it. Seats count from 0.
#[non_exhaustive]
pub struct Match {
    pub seats: usize,
    /// It is `None` unless the contest has cases.
    pub case: Option<Case>,
}

/// A puzzle or a map that a match is played on.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub name: String,
    pub text: String,
}

fn read_case() -> Option<Case> {
    let part = |part| {
        let mut bytes = vec![0; usize::try_from(host::case(part, &mut [])).ok()?];
        host::case(part, &mut bytes);
        String::from_utf8(bytes).ok()
    };
    Some(Case {
        name: part(0)?,
        text: part(1)?,
    })
}

impl Match {
    /// Sends a seat a message as bytes. The reply fits the manifest. If there is none, the seat has
    /// been charged a fault: play a default move.
    pub fn ask(&mut self, seat: usize, message: &[u8]) -> Option<&[u8]> {
        let length = usize::try_from(host::ask(seat, message)).ok()?;
        // SAFETY: the host has put the reply there, and only the next ask overwrites it.
        Some(unsafe { std::slice::from_raw_parts(ffi::bytes().as_ptr(), length) })
    }

    /// Charges a seat for its last reply, which the rules forbid.
    pub fn illegal(&self, seat: usize, reason: &str) {
        host::illegal(seat, reason)
    }

    /// Adds an event to the replay. `{0}` in the text is shown as the bot in seat 0.
    pub fn record(&self, kind: &str, text: &str, fields: &[(&str, &dyn Json)]) {
        let own: [(&str, &dyn Json); 2] = [("type", &kind), ("text", &text)];
        let mut event = String::new();
        for (name, value) in fields.iter().chain(&own) {
            event.push(if event.is_empty() { '{' } else { ',' });
            name.write_json(&mut event);
            event.push(':');
            value.write_json(&mut event);
        }
        event.push('}');
        host::record(&event)
    }

    /// A number from 0 to `n - 1`, from a named stream that no other draw moves. Panics if `n` is 0.
    pub fn dice(&self, name: &str, n: usize) -> usize {
        assert!(n > 0, "dice needs a number above 0");
        host::dice(name, n as u64) as usize
    }
}

/// A value that an event can hold: a number, a `bool`, a string, or an `Option` or a list of those.
pub trait Json {
    /// Appends the value as JSON.
    fn write_json(&self, out: &mut String);
}

macro_rules! json_as_displayed {
    ($($t:ty)*) => {$(
        impl Json for $t {
            fn write_json(&self, out: &mut String) {
                let _ = write!(out, "{self}"); // a String takes anything
            }
        }
    )*};
}
json_as_displayed!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! json_if_finite {
    ($($t:ty)*) => {$(
        /// NaN and the infinities are `null`.
        impl Json for $t {
            fn write_json(&self, out: &mut String) {
                let _ = if self.is_finite() { write!(out, "{self:?}") } else { write!(out, "null") };
            }
        }
    )*};
}
json_if_finite!(f32 f64);

impl Json for str {
    fn write_json(&self, out: &mut String) {
        out.push('"');
        for c in self.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                '\0'..='\x1f' => out.push_str(&format!("\\u{:04x}", c as u32)),
                _ => out.push(c),
            }
        }
        out.push('"');
    }
}

impl Json for String {
    fn write_json(&self, out: &mut String) {
        self.as_str().write_json(out)
    }
}

impl<T: Json> Json for Option<T> {
    fn write_json(&self, out: &mut String) {
        match self {
            Some(value) => value.write_json(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: Json> Json for [T] {
    fn write_json(&self, out: &mut String) {
        out.push('[');
        for (i, item) in self.iter().enumerate() {
            if i > 0 {
                out.push(',');
            }
            item.write_json(out);
        }
        out.push(']');
    }
}

impl<T: Json, const N: usize> Json for [T; N] {
    fn write_json(&self, out: &mut String) {
        self.as_slice().write_json(out)
    }
}

impl<T: Json> Json for Vec<T> {
    fn write_json(&self, out: &mut String) {
        self.as_slice().write_json(out)
    }
}

impl<T: Json + ?Sized> Json for &T {
    fn write_json(&self, out: &mut String) {
        (**self).write_json(out)
    }
}

/// Plays one match with the rules in the manifest's order, and returns the length of its scores.
///
/// # Safety
/// The host must have just called `ludus_play_v1`.
#[doc(hidden)]
pub unsafe fn play(referee: impl FnOnce(Match, &[f64]) -> Vec<f64>) -> usize {
    const MOST_SEATS: usize = 64;
    let numbers = ffi::bytes().as_mut_ptr().cast::<f64>();
    let [seats, count] = numbers.cast::<[u32; 2]>().read().map(|n| n as usize);
    let rules = std::slice::from_raw_parts(numbers.add(1), count).to_vec();
    let case = read_case();
    let scores = referee(Match { seats, case }, &rules);
    assert!(scores.len() <= MOST_SEATS, "more scores than seats");
    numbers.copy_from_nonoverlapping(scores.as_ptr(), scores.len());
    std::mem::size_of_val(scores.as_slice())
}

#[cfg(target_arch = "wasm32")]
mod host {
    mod import {
        #[link(wasm_import_module = "ludus_referee")]
        extern "C" {
            pub fn ask(seat: usize, message: *const u8, length: usize) -> i32;
            pub fn illegal(seat: usize, reason: *const u8, length: usize);
            pub fn record(event: *const u8, length: usize);
            pub fn dice(name: *const u8, length: usize, n: u64) -> u64;
            pub fn case(part: i32, into: *mut u8, room: usize) -> i32;
        }
    }

    pub fn ask(seat: usize, message: &[u8]) -> i32 {
        unsafe { import::ask(seat, message.as_ptr(), message.len()) }
    }

    pub fn illegal(seat: usize, reason: &str) {
        unsafe { import::illegal(seat, reason.as_ptr(), reason.len()) }
    }

    pub fn record(event: &str) {
        unsafe { import::record(event.as_ptr(), event.len()) }
    }

    pub fn dice(name: &str, n: u64) -> u64 {
        unsafe { import::dice(name.as_ptr(), name.len(), n) }
    }

    pub fn case(part: i32, into: &mut [u8]) -> i32 {
        unsafe { import::case(part, into.as_mut_ptr(), into.len()) }
    }
}

/// Stand-ins for the host, so that a referee's parts can be tested on its author's machine. No seat answers there.
#[cfg(not(target_arch = "wasm32"))]
mod host {
    pub fn ask(_: usize, _: &[u8]) -> i32 {
        -1
    }

    pub fn illegal(_: usize, _: &str) {}

    pub fn record(_: &str) {}

    pub fn case(_: i32, _: &mut [u8]) -> i32 {
        -1
    }

    pub fn dice(_: &str, n: u64) -> u64 {
        crate::random() % n
    }
}
