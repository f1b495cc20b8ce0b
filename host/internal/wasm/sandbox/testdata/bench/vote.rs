//! A trivial move with std and its usual 1 MiB stack, for measuring what a seat
//! costs. With `--cfg grows` it allocates, which grows its memory in every match.

static mut BUFFER: [u32; 20] = [0; 20];

#[no_mangle]
pub extern "C" fn ludus_buffer(_size: i32) -> *mut u32 {
    (&raw mut BUFFER).cast()
}

#[no_mangle]
pub extern "C" fn weakest_link_v1(_length: i32) -> i32 {
    let buffer = ludus_buffer(0);
    let me = unsafe { *buffer.add(1) };
    #[cfg(grows)]
    let me = std::hint::black_box(vec![me; 9])[8];
    unsafe { *buffer = me };
    4
}
