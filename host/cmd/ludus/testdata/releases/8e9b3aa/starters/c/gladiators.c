// A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.
#include <math.h>

#include "ludus/gladiators.h"

// The best step from each cell, by row. It is kept from move to move.
static gl_direction plan[GL_SIDE][GL_SIDE];

// Sweeps the field, from the exit backwards, until no cell finds a cheaper way out.
static void replan(const gl_field *field) {
    double to_exit[GL_SIDE][GL_SIDE];
    for (int y = 0; y < GL_SIDE; y++) {
        for (int x = 0; x < GL_SIDE; x++) {
            to_exit[y][x] = INFINITY;
            plan[y][x] = GL_STAY;
        }
    }
    to_exit[GL_EXIT.y][GL_EXIT.x] = 0;
    for (bool improved = true; improved;) {
        improved = false;
        for (int i = GL_CELLS - 1; i >= 0; i--) {
            gl_cell cell = {i % GL_SIDE, i / GL_SIDE};
            for (int d = 0; d < 4; d++) {
                gl_cell next = gl_next(cell, GL_DIRECTIONS[d]);
                if (!gl_is_open(field, next)) continue;
                double cost = gl_cost(field, next) + to_exit[next.y][next.x];
                if (cost < to_exit[cell.y][cell.x]) {
                    to_exit[cell.y][cell.x] = cost;
                    plan[cell.y][cell.x] = GL_DIRECTIONS[d];
                    improved = true;
                }
            }
        }
    }
}

gl_direction gladiators_step(const gl_field *field) {
    if (field->step == 0 || field->towers_move) replan(field);
    gl_cell here = gl_here(field);
    gl_cell route[GL_CELLS];
    int length = 0;
    for (gl_cell cell = here; plan[cell.y][cell.x] != GL_STAY;) {
        cell = gl_next(cell, plan[cell.y][cell.x]);
        route[length++] = cell;
    }
    gl_show_route(route, length);
    return plan[here.y][here.x];
}
