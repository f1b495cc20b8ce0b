// Water Balloon Wars for house bots. A bot defines stats() and act().
#pragma once

#include "../house.h"

enum { REACH_HEIGHT = 10, REACH_DISTANCE = 4 };

typedef struct {
  double x, y;
} Vector;

typedef struct {
  double speed, strength, luck;
} Stats;

typedef struct {
  Vector at;
  Stats stats;
} Player;

typedef struct {
  Vector at;
  double height;
  Vector drift;
  double climb;
} Balloon;

// The set-up message is the first four fields.
typedef struct {
  enum { SETUP, STATE } kind;
  int32_t player_count, steps, self, step;
  Balloon balloon;
  Player players[];
} Game;
_Static_assert(offsetof(Game, players) == 72 && sizeof(Player) == 40, "the message's layout");

typedef struct {
  enum { WAIT, MOVE, HIT } verb;
  double x, y, z;
} Action;

static Stats stats(void);
static Action act(const Game *game, const Player *me);

EXPORT("water_balloon_v1") int32_t respond(int32_t length) {
  (void)length;
  const Game *game = (const Game *)buffer;
  if (game->kind == SETUP) {
    *(Stats *)buffer = stats();
    return sizeof(Stats);
  }
  Action action = act(game, &game->players[game->self]), *reply = (Action *)buffer;
  reply->verb = action.verb, reply->x = action.x, reply->y = action.y, reply->z = action.z;
  return sizeof action;
}

static inline Action wait(void) { return (Action){WAIT, 0, 0, 0}; }
static inline Action move(Vector by) { return (Action){MOVE, by.x, by.y, 0}; }
static inline Action hit(Vector along, double up) { return (Action){HIT, along.x, along.y, up}; }

static inline Vector between(Vector from, Vector to) { return (Vector){to.x - from.x, to.y - from.y}; }
static inline Vector scaled(Vector v, double factor) { return (Vector){v.x * factor, v.y * factor}; }
static inline double squared_length(Vector v) { return v.x * v.x + v.y * v.y; }
static inline double length(Vector v) { return __builtin_sqrt(squared_length(v)); }

// A vector of that length along v; along the x axis if v has no direction.
static inline Vector resized(Vector v, double size) {
  double old = length(v);
  return old > 0 ? scaled(v, size / old) : (Vector){size, 0};
}

// A move straight at a target, at full speed but not past it.
static inline Action approach(const Player *me, Vector target) {
  Vector way = between(me->at, target);
  double distance = length(way);
  return move(distance > me->stats.speed ? scaled(way, me->stats.speed / distance) : way);
}

static inline Action flee(const Player *me, Vector danger) {
  return move(resized(between(danger, me->at), me->stats.speed));
}

static inline bool is_within(const Player *me, Vector point, double distance) {
  return squared_length(between(me->at, point)) <= distance * distance;
}

static inline bool in_reach(const Game *game, const Player *me) {
  return game->balloon.height <= REACH_HEIGHT && is_within(me, game->balloon.at, REACH_DISTANCE);
}

// Where the balloon would drift to if left alone: a mean drag of 0.7 a step
// adds up to 7/3 of its present velocity.
static inline Vector landing(const Balloon *balloon) {
  return (Vector){balloon->at.x + balloon->drift.x * (7.0 / 3), balloon->at.y + balloon->drift.y * (7.0 / 3)};
}

// The other player who is nearest to a point.
static inline const Player *nearest_rival(const Game *game, Vector point) {
  const Player *nearest = NULL;
  double least = __builtin_inf();
  for (int i = 0; i < game->player_count; i++) {
    double squared = squared_length(between(point, game->players[i].at));
    if (i != game->self && squared < least) nearest = &game->players[i], least = squared;
  }
  return nearest;
}
