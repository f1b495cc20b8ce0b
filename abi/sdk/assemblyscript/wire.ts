// What a game's generated code reads and writes its messages with. A function that
// takes a field's name aborts with it, if the value does not fit the game's manifest.

/** A cell of a grid, counted from 0. */
export class XY {
  constructor(
    readonly x: i32,
    readonly y: i32,
  ) {}
}

/** The cell that is stored as index. */
export function cell(index: u64, width: u64): XY {
  return new XY(i32(index % width), i32(index / width));
}

/** A cell as it is stored. */
export function index(c: XY, width: i32, height: i32, name: string): u64 {
  if (c.x < 0 || c.x >= width || c.y < 0 || c.y >= height) abort(`${name} is off the grid, at (${c.x}, ${c.y})`);
  return u64(c.y) * u64(width) + u64(c.x);
}

/** The members of a set, least first. */
export function members(bits: u64): i32[] {
  const all: i32[] = [];
  for (; bits != 0; bits &= bits - 1) all.push(i32(ctz(bits)));
  return all;
}

/** A set as it is stored. */
export function bits(members: i32[], least: i32, most: i32, name: string): u64 {
  let all: u64 = 0;
  for (let i = 0; i < members.length; i++) {
    if (members[i] < least || members[i] > most) abort(`${name} may hold only numbers from ${least} to ${most}`);
    all |= u64(1) << u64(members[i]);
  }
  return all;
}

export function repeat<T>(count: i32, make: () => T): T[] {
  const items = new Array<T>(count);
  for (let i = 0; i < count; i++) items[i] = make();
  return items;
}

/** Checks a list whose count is fixed, or stated by another field. */
export function checkCount(count: i32, stated: i64, room: i32, name: string): void {
  if (count > room) abort(`${name} has a length of ${count}, and room for ${room}`);
  if (i64(count) != stated) abort(`${name} has a length of ${count}, and must have ${stated}`);
}

export function putCount(at: usize, count: i32, room: i32, name: string): void {
  checkCount(count, count, room, name);
  store<i32>(at, count);
}

export function getText(at: usize): string {
  return String.UTF8.decodeUnsafe(at + 4, load<u32>(at));
}

export function putText(at: usize, text: string, room: i32, name: string): void {
  putCount(at, String.UTF8.byteLength(text), room, name);
  String.UTF8.encodeUnsafe(changetype<usize>(text), text.length, at + 4);
}
