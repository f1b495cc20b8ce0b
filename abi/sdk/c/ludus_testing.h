// Stands in for Ludus when a bot is compiled for its author's own machine, as for a unit test.
// ludus.h includes this there. It needs GCC or clang.
#ifndef LUDUS_TESTING_H
#define LUDUS_TESTING_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// Nothing is metered, so fuel runs out after this many calls of ludus_fuel.
enum { LUDUS_READINGS_PER_MOVE = 1000 };

typedef struct {
    char name[65];
    double value;
} ludus_test_param;

typedef struct {
    uint64_t stream;
    int64_t budget, left;
    int param_count;
    ludus_test_param *params;
} ludus_test_state;

// Weak, so that all of a test's files share one.
__attribute__((weak)) ludus_test_state ludus_test = {0, 1000000000, 1000000000, 0, NULL};

static inline void ludus_test_fail(const char *what, const char *problem) {
    fprintf(stderr, "%s %s\n", what, problem);
    abort();
}

// Restarts the seat's stream, as a new match does. It begins as after ludus_test_seed(0).
static inline void ludus_test_seed(uint64_t number) { ludus_test.stream = number; }

// Fills the gauge, as a new move does. It begins with 1,000,000,000.
static inline void ludus_test_refuel(int64_t amount) { ludus_test.budget = ludus_test.left = amount; }

// Sets what ludus_param gives from now on. Until then that is LUDUS_PARAM_name in the environment, if any.
static inline void ludus_test_set_param(const char *name, double value) {
    size_t size = (size_t)++ludus_test.param_count * sizeof(ludus_test_param);
    ludus_test.params = (ludus_test_param *)realloc(ludus_test.params, size);
    if (!ludus_test.params) ludus_test_fail(name, "cannot be set: out of memory");
    ludus_test_param *added = &ludus_test.params[ludus_test.param_count - 1];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->value = value;
}

// Reads a .bin file that "ludus replay" saved. Cast the result to the message's type. It lasts until the next call.
static inline const void *ludus_test_message(const char *path) {
    static __attribute__((aligned(8))) char message[64 * 1024];
    FILE *file = fopen(path, "rb");
    if (!file) ludus_test_fail(path, "cannot be opened");
    size_t length = fread(message, 1, sizeof message, file);
    memset(message + length, 0, sizeof message - length);
    fclose(file);
    return message;
}

// The rest is what ludus.h would import from the host.

// SplitMix64, by Steele, Lea and Flood.
__attribute__((weak)) uint64_t ludus_random(void) {
    uint64_t bits = ludus_test.stream += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

__attribute__((weak)) int64_t ludus_fuel(void) {
    int64_t reading = ludus_test.budget < LUDUS_READINGS_PER_MOVE ? 1 : ludus_test.budget / LUDUS_READINGS_PER_MOVE;
    return ludus_test.left = ludus_test.left > reading ? ludus_test.left - reading : 0;
}

__attribute__((weak)) double ludus_param_bytes(const char *name, uint32_t length, double fallback) {
    char variable[80], *end;
    const char *own = variable + strlen("LUDUS_PARAM_");
    snprintf(variable, sizeof variable, "LUDUS_PARAM_%.*s", (int)length, name);
    for (int i = ludus_test.param_count - 1; i >= 0; i--) {
        if (strcmp(ludus_test.params[i].name, own) == 0) return ludus_test.params[i].value;
    }
    const char *written = getenv(variable);
    if (!written) return fallback;
    double value = strtod(written, &end);
    if (end == written || *end) ludus_test_fail(variable, "is not a number");
    return value;
}

__attribute__((weak)) void ludus_log_bytes(const char *line, uint32_t length) {
    fprintf(stderr, "%.*s\n", (int)length, line);
}

#ifdef __cplusplus
}
#endif

#endif
