//! What a game's generated code reads and writes its messages with.
//!
//! Each function takes a message and an offset in it. Those that take a field's name panic with
//! it, if the value does not fit the game's manifest.

/// Numbers from 0 to 63: bit `n` is set if `n` is a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(pub u64);

impl Set {
    pub fn contains(self, n: usize) -> bool {
        n < 64 && (self.0 >> n) & 1 != 0
    }

    /// The set with `n` in it. Panics if `n` is above 63.
    pub fn with(self, n: usize) -> Set {
        assert!(n < 64, "a set cannot hold {n}");
        Set(self.0 | (1 << n))
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The least member.
    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then_some(self.0.trailing_zeros() as usize)
    }

    /// The members, least first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..64 - self.0.leading_zeros() as usize).filter(move |&n| self.contains(n))
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Set {
        members.into_iter().fold(Set(0), Set::with)
    }
}

/// A cell of a grid, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct XY {
    pub x: usize,
    pub y: usize,
}

/// An integer or a float.
pub trait Number {
    fn get(b: &[u8]) -> Self;
    fn put(self, b: &mut [u8]);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn get(b: &[u8]) -> Self {
                Self::from_le_bytes(*b.first_chunk().expect("the message is too short"))
            }

            fn put(self, b: &mut [u8]) {
                *b.first_chunk_mut().expect("the buffer is too short") = self.to_le_bytes();
            }
        }
    )*};
}

numbers!(i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);

pub fn get<T: Number>(b: &[u8], at: usize) -> T {
    T::get(&b[at..])
}

pub fn put<T: Number>(b: &mut [u8], at: usize, value: T) {
    value.put(&mut b[at..])
}

/// Keeps what the buffer held before out of a message's padding.
pub fn clear(b: &mut [u8], size: usize) {
    b[..size].fill(0);
}

/// Reads the integer that stores a bool, an enum, a set or a cell.
#[inline]
pub fn get_code(b: &[u8], at: usize, size: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size].copy_from_slice(&b[at..at + size]);
    u64::from_le_bytes(bytes)
}

#[inline]
pub fn put_code(b: &mut [u8], at: usize, size: usize, code: u64) {
    b[at..at + size].copy_from_slice(&code.to_le_bytes()[..size]);
}

/// Reads a list's count. A reply may end before an empty list.
pub fn get_count(b: &[u8], at: usize) -> usize {
    if at >= b.len() {
        return 0;
    }
    get::<u32>(b, at) as usize
}

pub fn put_count(b: &mut [u8], at: usize, count: usize, room: usize, name: &str) {
    check_count(count, count as i128, room, name);
    put(b, at, count as u32);
}

/// Checks a list whose count another field states.
pub fn check_count(count: usize, stated: i128, room: usize, name: &str) {
    if count > room {
        panic!("{name} has a length of {count}, and room for {room}");
    }
    if count as i128 != stated {
        panic!("{name} has a length of {count}, but the field that counts it is {stated}");
    }
}

pub fn get_text(b: &[u8], at: usize) -> String {
    match get_count(b, at) {
        0 => String::new(),
        length => String::from_utf8_lossy(&b[at + 4..][..length]).into_owned(),
    }
}

pub fn put_text(b: &mut [u8], at: usize, text: &str, room: usize, name: &str) {
    put_count(b, at, text.len(), room, name);
    b[at + 4..][..text.len()].copy_from_slice(text.as_bytes());
}

/// A set as it is stored.
pub fn bits(set: Set, least: usize, most: usize, name: &str) -> u64 {
    if (set.0 >> least) << least != set.0 || set.0 >> most > 1 {
        panic!("{name} may hold only numbers from {least} to {most}");
    }
    set.0
}

/// The cell that is stored as `index`.
pub fn cell(index: u64, width: u64) -> XY {
    XY {
        x: (index % width) as usize,
        y: (index / width) as usize,
    }
}

/// A cell as it is stored.
pub fn index(XY { x, y }: XY, width: usize, height: usize, name: &str) -> u64 {
    if x >= width || y >= height {
        panic!("{name} is off the grid, at ({x}, {y})");
    }
    (y * width + x) as u64
}
