// Compute-bound moves, for measuring what metering costs. Each takes a size
// and returns a checksum.
#include <stdint.h>
#define EXPORT(name) __attribute__((export_name(#name))) int32_t name(int32_t size)

static uint8_t buffer[80];
EXPORT(ludus_buffer) { (void)size; return (int32_t)(uintptr_t)buffer; }

static int32_t reply(uint32_t checksum) {
  __builtin_memcpy(buffer, &checksum, 4);
  return 4;
}

__attribute__((noinline)) static uint32_t fibonacci(int32_t n) {
  return n < 2 ? (uint32_t)n : fibonacci(n - 1) + fibonacci(n - 2);
}
EXPORT(recursion) { return reply(fibonacci(size)); }

static uint8_t composite[1 << 19];
EXPORT(sieve) {
  uint32_t end = 1u << size, primes = 0;
  for (uint32_t i = 0; i < end; i++) composite[i] = 0;
  for (uint32_t i = 2; i < end; i++) {
    if (composite[i]) continue;
    primes++;
    for (uint32_t multiple = 2 * i; multiple < end; multiple += i) composite[multiple] = 1;
  }
  return reply(primes);
}

static double a[64 * 64], b[64 * 64], product[64 * 64];
EXPORT(matrix) {
  for (int i = 0; i < size * size; i++) a[i] = i % 7 + 0.5, b[i] = i % 5 - 1.25;
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++) {
      double sum = 0;
      for (int k = 0; k < size; k++) sum += a[row * size + k] * b[k * size + column];
      product[row * size + column] = sum;
    }
  return reply((uint32_t)product[size * size / 2]);
}

// Random games of Weakest Link, as a searching bot would play them.
EXPORT(playouts) {
  uint64_t state = 88172645463325252u;
  uint32_t won = 0;
  for (int game = 0; game < size * 30; game++) {
    uint8_t in[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    uint32_t pot = 0;
    for (uint32_t left = 9; left > 2; left--) {
      uint8_t votes[9] = {0};
      for (uint32_t i = 0; i < left; i++) {
        state ^= state << 13, state ^= state >> 7, state ^= state << 17;
        votes[(state >> 32) * left >> 32]++;
        pot += in[i];
      }
      uint32_t weakest = 0;
      for (uint32_t i = 1; i < left; i++)
        if (votes[i] > votes[weakest]) weakest = i;
      for (uint32_t i = weakest; i + 1 < left; i++) in[i] = in[i + 1];
    }
    if (in[0] == 5 || in[1] == 5) won += pot;
  }
  return reply(won);
}
