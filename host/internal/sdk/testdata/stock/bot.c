// See bot.go.
#include <stdio.h>
#include <stdlib.h>

static int *buffer, moves;

__attribute__((export_name("ludus_buffer"))) void *ludus_buffer(int size) {
    return buffer = malloc(size);
}

__attribute__((export_name("weakest_link_v1"))) int move(int length) {
    int *squares[10] = {0}, count[10] = {0};
    for (int i = 0; i < 500; i++) {
        int digit = i * i % 10;
        if (count[digit] % 10 == 0) squares[digit] = realloc(squares[digit], (count[digit] + 10) * sizeof(int));
        squares[digit][count[digit]++] = i * i;
    }
    printf("move %d: %.0f squares end in %d\n", ++moves, (double)count[6], squares[6][0] % 10);
    for (int digit = 0; digit < 10; digit++) free(squares[digit]);
    *buffer = moves;
    return 4;
}

int main(void) { return 0; }
