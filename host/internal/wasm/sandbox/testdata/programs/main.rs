// A stock program: for each line it answers with its count of moves, the line's length and the next byte of a file.
use std::{fs, io, io::Read};

fn main() -> io::Result<()> {
    let mut book = fs::File::open("data/book.txt")?;
    assert!(fs::read_dir("data")?.count() == 1 && fs::write("data/book.txt", "").is_err());
    for (earlier, line) in io::stdin().lines().enumerate() {
        let mut next = [0];
        book.read_exact(&mut next)?;
        eprintln!("thinking");
        println!("{} {} {}", earlier + 1, line?.len(), next[0] as char);
    }
    Ok(())
}
