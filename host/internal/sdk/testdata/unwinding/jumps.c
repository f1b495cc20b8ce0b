// A search that longjmp ends, past a setjmp that is not its own.
#include <setjmp.h>

#include "ludus/weakest_link.h"

static jmp_buf out_of_time;
static int nodes;

static int search(int depth) {
    jmp_buf pruned;
    if (++nodes == 300) longjmp(out_of_time, depth);
    if (setjmp(pruned)) return 0;
    if (depth == 12) longjmp(pruned, 0);
    return search(depth + 1) + search(depth + 1);
}

int32_t weakest_link_vote(const wl_turn *turn) {
    nodes = 0;
    if (setjmp(out_of_time) > 5 && nodes == 300) return wl_opponents(turn).at[0];
    if (nodes == 0) search(0);
    __builtin_trap();
}
