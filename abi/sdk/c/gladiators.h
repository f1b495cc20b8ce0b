// Gladiators: include this and define gladiators_step.
#ifndef LUDUS_GLADIATORS_H
#define LUDUS_GLADIATORS_H

#include "ludus.h"

#ifdef __cplusplus
extern "C" {
#endif

// The entrance is at (0, 0) and the exit at (GL_SIDE - 1, GL_SIDE - 1).
enum { GL_SIDE = 10, GL_CELLS = GL_SIDE * GL_SIDE };

typedef enum {
    // Generated from game.toml: words of direction.
    GL_STAY,
    // y - 1.
    GL_UP,
    // x + 1.
    GL_RIGHT,
    // y + 1.
    GL_DOWN,
    // x - 1.
    GL_LEFT,
    // End of the generated part.
} gl_direction;

// The steps that go somewhere.
static const gl_direction GL_DIRECTIONS[4] = {GL_UP, GL_RIGHT, GL_DOWN, GL_LEFT};

// What stands on a cell.
enum {
    // Generated from game.toml: words of tower.
    GL_NO_TOWER,
    // Damage 1, range 1.
    GL_PLAIN,
    // Damage 2, range 2.
    GL_FIRE,
    // Damage 4, range 2.
    GL_EXPLOSIVE,
    // End of the generated part.
};

// A place on the field, or off it. x runs right and y down.
typedef struct {
    int32_t x, y;
} gl_cell;

static const gl_cell GL_EXIT = {GL_SIDE - 1, GL_SIDE - 1};

// A champion's nine attributes.
typedef struct {
    // Generated from game.toml: fields of gladiator.
    // Unique in the match.
    int32_t id;
    // In years.
    int32_t age;
    // Of living into the next generation.
    double survival_probability;
    // That it will live after this one.
    double expected_generations;
    double emotional_intelligence;
    double physical_condition;
    double upper_body_strength;
    double lower_body_strength;
    // At the entrance.
    double resistance;
    // End of the generated part.
} gl_gladiator;

// A champion on the field.
typedef struct {
    // Generated from game.toml: fields of walker.
    int32_t x;
    int32_t y;
    // What is left; 0 once it has fallen.
    double resistance;
    // End of the generated part.
} gl_walker;

// What a bot knows when it steps. The next move overwrites it.
typedef struct {
    // Generated from game.toml: fields of step.
    // From 1.
    int32_t iteration;
    // Steps taken in this crossing, so from 0.
    int32_t step;
    // The crossing ends after this many.
    int32_t max_steps;
    // Whether towers move after each step of this iteration. 0 or 1.
    int32_t towers_move;
    // The cost of a step, besides damage.
    double fatigue;
    // The bot's own.
    gl_gladiator champion;
    gl_walker me;
    gl_walker opponent;
    // towers[y][x] is what stands on a cell. Holds 10 rows of 10.
    uint8_t towers[10][10];
    // damage[y][x] is the sum over the towers that reach a cell. Holds 10 rows of 10.
    uint8_t damage[10][10];
    // End of the generated part.
} gl_field;

// The strategy: returns the next step.
gl_direction gladiators_step(const gl_field *field);

// The cell that a step leads to.
static inline gl_cell gl_next(gl_cell cell, gl_direction step) {
    cell.x += (step == GL_RIGHT) - (step == GL_LEFT);
    cell.y += (step == GL_DOWN) - (step == GL_UP);
    return cell;
}

// Whether a cell is inside the field.
static inline bool gl_on_field(gl_cell cell) {
    return cell.x >= 0 && cell.x < GL_SIDE && cell.y >= 0 && cell.y < GL_SIDE;
}

// The cell of the bot's own champion.
static inline gl_cell gl_here(const gl_field *f) {
    gl_cell cell = {f->me.x, f->me.y};
    return cell;
}

// Whether a cell is on the field and has no tower.
static inline bool gl_is_open(const gl_field *f, gl_cell cell) {
    return gl_on_field(cell) && f->towers[cell.y][cell.x] == GL_NO_TOWER;
}

// The resistance lost by ending a step on an open cell.
static inline double gl_cost(const gl_field *f, gl_cell cell) {
    return f->damage[cell.y][cell.x] + f->fatigue;
}

__attribute__((weak)) struct gl_reply {
    int32_t step, route_length;
    uint8_t route[GL_CELLS];
} gl_pending_reply;

// Has replays draw the cells that the bot means to walk, this step's first.
// It lasts for this move, and keeps the first 100 cells that are on the field.
static inline void gl_show_route(const gl_cell *route, int count) {
    int length = 0;
    for (int i = 0; i < count && length < GL_CELLS; i++) {
        if (!gl_on_field(route[i])) continue;
        gl_pending_reply.route[length++] = (uint8_t)(route[i].y * GL_SIDE + route[i].x);
    }
    gl_pending_reply.route_length = length;
}

LUDUS_EXPORT("gladiators_v1") int32_t gladiators_v1(int32_t length) {
    gl_pending_reply.route_length = 0;
    gl_pending_reply.step = (int32_t)gladiators_step((const gl_field *)ludus_buffer(length));
    return ludus_reply(&gl_pending_reply, 8 + (uint32_t)gl_pending_reply.route_length);
}

#ifdef __cplusplus
}
#endif

#endif
