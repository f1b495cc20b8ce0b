//! Stands in for Ludus under `cargo test`. Each test has its own stream, gauge and parameters.
//!
//! To give a strategy a message that `ludus replay` saved, pass the `.bin` file's bytes to that
//! message's `decode`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

/// Nothing is metered, so fuel runs out after this many calls of [`fuel`](crate::fuel).
pub const READINGS_PER_MOVE: u64 = 1000;

const FULL_GAUGE: u64 = 1_000_000_000;

thread_local! {
    static STREAM: Cell<u64> = const { Cell::new(0) };
    static BUDGET: Cell<u64> = const { Cell::new(FULL_GAUGE) };
    static LEFT: Cell<u64> = const { Cell::new(FULL_GAUGE) };
    static PARAMS: RefCell<HashMap<String, f64>> = RefCell::default();
}

/// Restarts the seat's stream, as a new match does. It begins as after `seed(0)`.
pub fn seed(number: u64) {
    STREAM.set(number);
}

/// Fills the gauge, as a new move does. It begins with 1,000,000,000.
pub fn refuel(amount: u64) {
    BUDGET.set(amount);
    LEFT.set(amount);
}

/// Sets what [`param`](crate::param) gives from now on. Until then that is `LUDUS_PARAM_name` in
/// the environment, if any.
pub fn set_param(name: &str, value: f64) {
    PARAMS.with_borrow_mut(|params| params.insert(name.to_owned(), value));
}

pub(crate) mod host {
    use super::*;

    /// SplitMix64, by Steele, Lea and Flood.
    pub fn random() -> u64 {
        let mut bits = STREAM.get().wrapping_add(0x9e3779b97f4a7c15);
        STREAM.set(bits);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d049bb133111eb);
        bits ^ (bits >> 31)
    }

    pub fn fuel() -> u64 {
        let reading = (BUDGET.get() / READINGS_PER_MOVE).max(1);
        LEFT.set(LEFT.get().saturating_sub(reading));
        LEFT.get()
    }

    pub fn param(name: &str, default: f64) -> f64 {
        if let Some(value) = PARAMS.with_borrow(|params| params.get(name).copied()) {
            return value;
        }
        match std::env::var(format!("LUDUS_PARAM_{name}")).map(|written| written.parse()) {
            Ok(Ok(value)) => value,
            Ok(Err(_)) => panic!("LUDUS_PARAM_{name} is not a number"),
            Err(_) => default,
        }
    }

    pub fn log(line: &str) {
        eprintln!("{line}");
    }
}
