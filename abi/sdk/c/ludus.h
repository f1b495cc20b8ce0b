// What every game offers a bot: random numbers, parameters, a log and its fuel gauge.
// Each game's header includes this one. All of them work in C and in C++.
#ifndef LUDUS_H
#define LUDUS_H

#include <stdbool.h>
#include <stdint.h>

#ifndef __wasm__
#include "ludus_testing.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __wasm__
#define LUDUS_IMPORT(name) __attribute__((import_module("ludus"), import_name(name)))
// Weak, so that any number of a bot's files may include these headers.
#define LUDUS_EXPORT(name) __attribute__((weak, export_name(name)))
#else
#define LUDUS_IMPORT(name)
#define LUDUS_EXPORT(name) __attribute__((weak))
#endif

// The next number of the seat's own stream, which differs from match to match.
// rand() repeats in every match, unless a move seeds it from this.
LUDUS_IMPORT("random") uint64_t ludus_random(void);

// A random number from 0 to n - 1, for an n above 0.
static inline uint32_t ludus_random_below(uint32_t n) { return (uint32_t)(ludus_random() % n); }

// A random number from 0 up to, but not including, 1.
static inline double ludus_random_float(void) {
    return (double)(ludus_random() >> 11) / 9007199254740992.0;
}

// ludus_param, for a name of this many bytes.
LUDUS_IMPORT("param") double ludus_param_bytes(const char *name, uint32_t length, double fallback);

// The number that is set as in fox.wasm:depth=3, or else the fallback. It never changes.
static inline double ludus_param(const char *name, double fallback) {
    return ludus_param_bytes(name, (uint32_t)__builtin_strlen(name), fallback);
}

// The fuel left in this move.
LUDUS_IMPORT("fuel") int64_t ludus_fuel(void);

// Adds a line of this many bytes to the seat's log.
LUDUS_IMPORT("log") void ludus_log_bytes(const char *line, uint32_t length);

// Adds a line to the seat's log. So does printf.
static inline void ludus_log(const char *line) {
    ludus_log_bytes(line, (uint32_t)__builtin_strlen(line));
}

// The buffer holds the message when a move begins, and the reply when it ends.
LUDUS_EXPORT("ludus_buffer") void *ludus_buffer(int32_t size) {
    static __attribute__((aligned(8))) char buffer[64 * 1024];
    (void)size;
    return buffer;
}

static inline int32_t ludus_reply(const void *reply, uint32_t length) {
    __builtin_memcpy(ludus_buffer(0), reply, length);
    return (int32_t)length;
}

#ifdef __cplusplus
}
#endif

#endif
