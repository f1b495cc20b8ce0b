// What every house bot shares: the buffer and the seat's random stream.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(name)))

__attribute__((import_module("ludus"), import_name("random"))) uint64_t ludus_random(void);

static _Alignas(16) uint8_t buffer[16 << 10];

EXPORT("ludus_buffer") void *ludus_buffer(int32_t size) {
  if (size > (int32_t)sizeof buffer) __builtin_trap();
  return buffer;
}

// A draw from 0 to n - 1. For a small n the remainder's bias is below 2^-56.
static inline int random_below(int n) { return (int)(ludus_random() % (uint64_t)n); }

// A draw from [0, 1).
static inline double random_unit(void) { return (double)(int64_t)(ludus_random() >> 11) * 0x1p-53; }
