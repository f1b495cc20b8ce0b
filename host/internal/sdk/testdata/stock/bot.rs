//! See bot.go.

use std::collections::HashMap;
use std::sync::Mutex;

#[link(wasm_import_module = "ludus")]
extern "C" {
    fn log(line: *const u8, length: usize);
}

static BUFFER: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static MOVES: Mutex<u32> = Mutex::new(0);

#[no_mangle]
extern "C" fn ludus_buffer(size: usize) -> *mut u32 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(size, 0);
    buffer.as_mut_ptr()
}

#[no_mangle]
extern "C" fn weakest_link_v1(_length: usize) -> usize {
    let mut squares: HashMap<u32, Vec<u32>> = HashMap::new();
    for i in 0..500 {
        squares.entry(i * i % 10).or_default().push(i * i);
    }
    let mut moves = MOVES.lock().unwrap();
    *moves += 1;
    let line = format!("move {moves}: {} squares end in 6", squares[&6].len());
    unsafe { log(line.as_ptr(), line.len()) };
    BUFFER.lock().unwrap()[0] = *moves;
    4
}
