// Finds the route of least damage plus fatigue by A*, anew at every step.
//
// The heuristic is the fatigue of the Manhattan distance, which no route can
// beat. Among equal costs the fewest steps win: without fatigue many cells are
// free of charge, and the bot could otherwise circle on them.
#include "game.h"

typedef struct {
  int damage, steps;
} Cost;

// A cell in the open list. Its estimate is the cost so far plus the heuristic.
typedef struct {
  Cost estimate;
  int cell;
} Node;

// A binary heap. A cell enters it at most once from each neighbour.
typedef struct {
  Node nodes[4 * CELLS];
  int size;
} Heap;

static bool is_cheaper(const Game *game, Cost a, Cost b) {
  double difference = (a.damage - b.damage) + (a.steps - b.steps) * game->fatigue;
  return difference < 0 || (difference == 0 && a.steps < b.steps);
}

static void push(const Game *game, Heap *heap, Node node) {
  int i = heap->size++;
  for (; i > 0 && is_cheaper(game, node.estimate, heap->nodes[(i - 1) / 2].estimate); i = (i - 1) / 2)
    heap->nodes[i] = heap->nodes[(i - 1) / 2];
  heap->nodes[i] = node;
}

static int pop(const Game *game, Heap *heap) {
  int top = heap->nodes[0].cell, i = 0;
  Node last = heap->nodes[--heap->size];
  for (int child = 1; child < heap->size; i = child, child = 2 * i + 1) {
    if (child + 1 < heap->size && is_cheaper(game, heap->nodes[child + 1].estimate, heap->nodes[child].estimate)) child++;
    if (!is_cheaper(game, heap->nodes[child].estimate, last.estimate)) break;
    heap->nodes[i] = heap->nodes[child];
  }
  heap->nodes[i] = last;
  return top;
}

static Node node_at(int cell, Cost so_far) {
  int manhattan = (SIDE - 1 - cell % SIDE) + (SIDE - 1 - cell / SIDE);
  return (Node){{so_far.damage, so_far.steps + manhattan}, cell};
}

static void plan(const Game *game, int start, Route *route) {
  enum { UNSEEN, OPEN, CLOSED };
  uint8_t status[CELLS] = {UNSEEN}, previous[CELLS];
  Cost best[CELLS];
  Heap open;
  open.size = 0;
  best[start] = (Cost){0, 0};
  push(game, &open, node_at(start, best[start]));

  while (open.size > 0) {
    int cell = pop(game, &open);
    if (cell == EXIT) {
      trace_back(previous, start, route);
      return;
    }
    if (status[cell] == CLOSED) continue;
    status[cell] = CLOSED;
    for (int direction = UP; direction <= LEFT; direction++) {
      int next = neighbour(game, cell, direction);
      if (next == NOWHERE || status[next] == CLOSED) continue;
      Cost cost = {best[cell].damage + game->damage[next], best[cell].steps + 1};
      if (status[next] == OPEN && !is_cheaper(game, cost, best[next])) continue;
      status[next] = OPEN, best[next] = cost, previous[next] = (uint8_t)cell;
      push(game, &open, node_at(next, cost));
    }
  }
}
