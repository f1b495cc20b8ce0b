//! The kernels of kernels.c again, written as Rust usually is.

static mut BUFFER: [u32; 20] = [0; 20];

#[no_mangle]
pub extern "C" fn ludus_buffer(_size: i32) -> *mut u32 {
    (&raw mut BUFFER).cast()
}

fn reply(checksum: u32) -> i32 {
    unsafe { *ludus_buffer(0) = checksum };
    4
}

#[inline(never)]
fn fibonacci(n: u32) -> u32 {
    if n < 2 {
        n
    } else {
        fibonacci(n - 1) + fibonacci(n - 2)
    }
}

#[no_mangle]
pub extern "C" fn recursion(size: u32) -> i32 {
    reply(fibonacci(size))
}

#[no_mangle]
pub extern "C" fn sieve(size: u32) -> i32 {
    let end = 1 << size;
    let (mut composite, mut primes) = (vec![false; end], 0);
    for i in 2..end {
        if !composite[i] {
            primes += 1;
            for multiple in (2 * i..end).step_by(i) {
                composite[multiple] = true;
            }
        }
    }
    reply(primes)
}

#[no_mangle]
pub extern "C" fn matrix(n: usize) -> i32 {
    let a: Vec<f64> = (0..n * n).map(|i| (i % 7) as f64 + 0.5).collect();
    let b: Vec<f64> = (0..n * n).map(|i| (i % 5) as f64 - 1.25).collect();
    let cell = |i: usize| (0..n).map(|k| a[i / n * n + k] * b[k * n + i % n]).sum();
    let product: Vec<f64> = (0..n * n).map(cell).collect();
    reply(product[n * n / 2] as u32)
}

#[no_mangle]
pub extern "C" fn playouts(size: u32) -> i32 {
    let (mut state, mut won) = (88172645463325252u64, 0);
    for _ in 0..size * 30 {
        let (mut players, mut pot): (Vec<u32>, u32) = ((1..=9).collect(), 0);
        while players.len() > 2 {
            let mut votes = [0; 9];
            for smartness in &players {
                state ^= state << 13;
                state ^= state >> 7;
                state ^= state << 17;
                votes[(((state >> 32) * players.len() as u64) >> 32) as usize] += 1;
                pot += smartness;
            }
            let weakest = (0..players.len()).rev().max_by_key(|&i| votes[i]);
            players.remove(weakest.unwrap());
        }
        if players.contains(&5) {
            won += pot;
        }
    }
    reply(won)
}
