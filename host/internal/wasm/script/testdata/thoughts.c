// The same work as thoughts.py and thoughts.js. Each line of stdin names a piece.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 32 };

static int fill(void) {
  static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  int distance[SIDE * SIDE], queue[SIDE * SIDE], end = 1;
  memset(distance, -1, sizeof distance);
  distance[0] = queue[0] = 0;
  for (int next = 0; next < end; next++) {
    int cell = queue[next];
    for (int i = 0; i < 4; i++) {
      int x = cell % SIDE + steps[i][0], y = cell / SIDE + steps[i][1];
      if (x >= 0 && x < SIDE && y >= 0 && y < SIDE && distance[y * SIDE + x] < 0) {
        distance[y * SIDE + x] = distance[cell] + 1;
        queue[end++] = y * SIDE + x;
      }
    }
  }
  return distance[SIDE * SIDE - 1];
}

static int negamax(int stones) {
  int best = -1;
  for (int take = 1; take <= 3 && take <= stones; take++) {
    int score = -negamax(stones - take);
    if (score > best) best = score;
  }
  return best;
}

static int numbers[1000];

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static int order(void) {
  int sorted[1000];
  memcpy(sorted, numbers, sizeof sorted);
  qsort(sorted, 1000, sizeof *sorted, compare);
  return sorted[500];
}

int main(void) {
  volatile int stones = 13;
  for (int i = 0; i < 1000; i++) numbers[i] = i * 7919 % 1009;
  for (char line[16]; fgets(line, sizeof line, stdin);)
    printf("%d\n", line[0] == 'f' ? fill() : line[0] == 's' ? negamax(stones) : order());
}
