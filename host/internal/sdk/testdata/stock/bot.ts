// See bot.go.

@external("ludus", "log")
declare function log(line: ArrayBuffer, length: i32): void;

let buffer = new ArrayBuffer(0);
let moves = 0;

export function ludus_buffer(size: i32): usize {
  buffer = new ArrayBuffer(size);
  return changetype<usize>(buffer);
}

export function weakest_link_v1(_length: i32): i32 {
  const squares = new Map<i32, i32[]>();
  for (let i = 0; i < 500; i++) {
    const digit = (i * i) % 10;
    if (!squares.has(digit)) squares.set(digit, []);
    squares.get(digit).push(i * i);
  }
  const line = String.UTF8.encode(`move ${++moves}: ${squares.get(6).length} squares end in 6`);
  log(line, line.byteLength);
  new DataView(buffer).setInt32(0, moves, true);
  return 4;
}
