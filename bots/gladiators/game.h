// Gladiators for house bots. A bot defines plan(). Cell (x, y) is 10 * y + x.
#pragma once

#include "../house.h"

enum { SIDE = 10, CELLS = SIDE * SIDE, EXIT = CELLS - 1, NOWHERE = -1 };
enum { STAY, UP, RIGHT, DOWN, LEFT };

typedef struct {
  int32_t id, age;
  double survival_probability, expected_generations;
  double emotional_intelligence, physical_condition, upper_body_strength, lower_body_strength;
  double resistance;
} Gladiator;

typedef struct {
  int32_t x, y;
  double resistance;
} Walker;

typedef struct {
  int32_t iteration, step, max_steps, towers_move;
  double fatigue;
  Gladiator champion;
  Walker self, opponent;
  uint8_t towers[CELLS], damage[CELLS];
} Game;
_Static_assert(sizeof(Game) == 320, "the message's layout");

// The cells to walk, the next one first.
typedef struct {
  int32_t length;
  uint8_t cells[CELLS];
} Route;

typedef struct {
  int32_t step;
  Route route;
} Reply;

// Fills in an empty route from `start`. The bot takes its first step, or stays if there is none.
static void plan(const Game *game, int start, Route *route);

// The free cell one step away, or NOWHERE.
static inline int neighbour(const Game *game, int cell, int direction) {
  int x = cell % SIDE + (direction == RIGHT) - (direction == LEFT);
  int y = cell / SIDE + (direction == DOWN) - (direction == UP);
  return x < 0 || x >= SIDE || y < 0 || y >= SIDE || game->towers[y * SIDE + x] ? NOWHERE : y * SIDE + x;
}

// Reads a route off a search's tree, in which each cell names the one before it.
static inline void trace_back(const uint8_t *previous, int start, Route *route) {
  for (int cell = EXIT; cell != start; cell = previous[cell]) route->length++;
  for (int cell = EXIT, i = route->length; i > 0; cell = previous[cell]) route->cells[--i] = (uint8_t)cell;
}

EXPORT("gladiators_v1") int32_t respond(int32_t length) {
  (void)length;
  const Game *game = (const Game *)buffer;
  int start = game->self.y * SIDE + game->self.x;
  Reply reply = {STAY, {0}};
  plan(game, start, &reply.route);
  for (int direction = UP; direction <= LEFT && reply.route.length > 0; direction++)
    if (neighbour(game, start, direction) == reply.route.cells[0]) reply.step = direction;
  *(Reply *)buffer = reply;
  return (int32_t)offsetof(Reply, route.cells) + reply.route.length;
}
