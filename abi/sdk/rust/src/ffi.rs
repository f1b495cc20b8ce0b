//! The bot's side of the ABI: the shared buffer and the host's functions.

use std::ptr::addr_of_mut;

const SIZE: usize = 64 * 1024;

/// Holds the message when a move begins, and the reply when it ends. Of `u64`, for its alignment.
static mut BUFFER: [u64; SIZE / 8] = [0; SIZE / 8];

#[no_mangle]
extern "C" fn ludus_buffer(_size: usize) -> *mut u8 {
    std::panic::set_hook(Box::new(|panic| crate::log!("{panic}")));
    // The first allocation grows memory. Done at start-up, no match pays for it.
    drop(std::hint::black_box(Box::new(0u8)));
    addr_of_mut!(BUFFER).cast()
}

/// # Safety
/// No other reference to the buffer may be used while this one is.
pub unsafe fn bytes<'a>() -> &'a mut [u8] {
    &mut *addr_of_mut!(BUFFER).cast::<[u8; SIZE]>()
}

/// # Safety
/// The buffer must hold a `T`, and the reference must not outlive the call to [`reply`].
pub unsafe fn message<'a, T>() -> &'a T {
    &*addr_of_mut!(BUFFER).cast()
}

/// Writes a reply and returns its length.
///
/// # Safety
/// No reference from [`message`] may be used afterwards.
pub unsafe fn reply<T>(value: T) -> usize {
    addr_of_mut!(BUFFER).cast::<T>().write(value);
    std::mem::size_of::<T>()
}

#[cfg(target_arch = "wasm32")]
pub mod host {
    mod import {
        #[link(wasm_import_module = "ludus")]
        extern "C" {
            pub fn random() -> u64;
            pub fn fuel() -> u64;
            pub fn param(name: *const u8, length: usize, default: f64) -> f64;
            pub fn log(line: *const u8, length: usize);
        }
    }

    pub fn random() -> u64 {
        unsafe { import::random() }
    }

    pub fn fuel() -> u64 {
        unsafe { import::fuel() }
    }

    pub fn param(name: &str, default: f64) -> f64 {
        unsafe { import::param(name.as_ptr(), name.len(), default) }
    }

    pub fn log(line: &str) {
        unsafe { import::log(line.as_ptr(), line.len()) }
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) use crate::testing::host;
