
import * as host from "./ludus";

const early = host.param("set", 0);

export function draw(): u64 {
  return host.random();
}

export function readings(): i32 {
  let count = 0;
  while (host.fuel() > 0) count++;
  return count;
}

export function params(): f64 {
  return early + host.param("outside", 0) + host.param("unset", 3);
}
