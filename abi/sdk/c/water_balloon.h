// Water Balloon Wars: include this and define water_balloon_stats and water_balloon_act.
#ifndef LUDUS_WATER_BALLOON_H
#define LUDUS_WATER_BALLOON_H

#include "ludus.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WB_STAT_POINTS 10.0   // the most that speed, strength and luck may add up to
#define WB_REACH_HEIGHT 10.0  // a hit counts if the balloon is at most this high,
#define WB_REACH_DISTANCE 4.0 // and at most this far away in the plane

enum { WB_MAX_PLAYERS = 64 };

enum { WB_KIND_SETUP = 0, WB_KIND_STATE = 1 };

// What a bot knows when a match begins.
typedef struct {
    // Generated from game.toml: fields of setup.
    int32_t kind;
    int32_t player_count;
    // How many the match has.
    int32_t steps;
    // Among the players, from 0.
    int32_t my_index;
    // End of the generated part.
} wb_setup;

// Each is above 0, and their sum at most WB_STAT_POINTS.
typedef struct {
    // Generated from game.toml: fields of stats.
    // The longest move.
    double speed;
    // The longest hit.
    double strength;
    double luck;
    // End of the generated part.
} wb_stats;

typedef struct {
    // Generated from game.toml: fields of balloon.
    double x;
    double y;
    double height;
    double vx;
    double vy;
    double vz;
    // End of the generated part.
} wb_balloon;

typedef struct {
    // Generated from game.toml: fields of player.
    double x;
    double y;
    wb_stats stats;
    // End of the generated part.
} wb_player;

// What a bot knows when it acts. The next move overwrites it.
typedef struct {
    // Generated from game.toml: fields of state.
    int32_t kind;
    int32_t player_count;
    // How many the match has.
    int32_t steps;
    // Among the players, from 0.
    int32_t my_index;
    // From 0.
    int32_t step;
    wb_balloon balloon;
    // As many as player_count says, up to 64.
    wb_player players[64];
    // End of the generated part.
} wb_state;

// Made by wb_wait, wb_move, wb_move_towards or wb_hit.
typedef struct {
    // Generated from game.toml: fields of state reply.
    int32_t verb;
    // Optional.
    double x;
    // Optional.
    double y;
    // Optional.
    double z;
    // End of the generated part.
} wb_action;

// The strategy: the first is called once, when a match begins, and the second at every step.
wb_stats water_balloon_stats(const wb_setup *setup);
wb_action water_balloon_act(const wb_state *state);

// Does nothing for a step.
static inline wb_action wb_wait(void) {
    wb_action action = {0, 0, 0, 0};
    return action;
}

// Goes by (x, y), which may be no longer than the bot's speed.
static inline wb_action wb_move(double x, double y) {
    wb_action action = {1, x, y, 0};
    return action;
}

// Pushes the balloon along (x, y, z), which may be no longer than the bot's strength.
static inline wb_action wb_hit(double x, double y, double z) {
    wb_action action = {2, x, y, z};
    return action;
}

// The bot's own place and stats.
static inline wb_player wb_me(const wb_state *s) { return s->players[s->my_index]; }

// How far the bot is from a point in the plane.
static inline double wb_distance_to(const wb_state *s, double x, double y) {
    wb_player me = wb_me(s);
    return __builtin_sqrt((x - me.x) * (x - me.x) + (y - me.y) * (y - me.y));
}

// Whether a hit would count now.
static inline bool wb_in_reach(const wb_state *s) {
    return s->balloon.height <= WB_REACH_HEIGHT &&
           wb_distance_to(s, s->balloon.x, s->balloon.y) <= WB_REACH_DISTANCE;
}

// Goes straight to a point, or as far as the bot's speed allows.
static inline wb_action wb_move_towards(const wb_state *s, double x, double y) {
    wb_player me = wb_me(s);
    double distance = wb_distance_to(s, x, y);
    double share = distance > me.stats.speed ? me.stats.speed / distance : 1;
    return wb_move((x - me.x) * share, (y - me.y) * share);
}

LUDUS_EXPORT("water_balloon_v1") int32_t water_balloon_v1(int32_t length) {
    const void *message = ludus_buffer(length);
    if (*(const int32_t *)message == WB_KIND_SETUP) {
        wb_stats stats = water_balloon_stats((const wb_setup *)message);
        return ludus_reply(&stats, sizeof stats);
    }
    wb_action action = water_balloon_act((const wb_state *)message);
    return ludus_reply(&action, sizeof action);
}

#ifdef __cplusplus
}
#endif

#endif
