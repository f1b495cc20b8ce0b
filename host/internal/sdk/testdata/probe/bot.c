// The probe of bot.go, in C that is also C++.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "ludus/gladiators.h"
#include "ludus/water_balloon.h"
#include "ludus/weakest_link.h"

static void put_one(double value) {
    unsigned long long bits;
    memcpy(&bits, &value, sizeof bits);
    char line[32];
    snprintf(line, sizeof line, "%llu", bits);
    ludus_log(line);
}

#pragma clang diagnostic ignored "-Wc++11-narrowing"
#define PUT(...)                                                                                   \
    do {                                                                                           \
        double values[] = {__VA_ARGS__};                                                           \
        for (size_t v = 0; v < sizeof values / sizeof *values; v++) put_one(values[v]);            \
    } while (0)

static void put_votes(wl_votes votes) {
    PUT(votes.count);
    for (int i = 0; i < votes.count; i++) PUT(votes.at[i].turn, votes.at[i].voter, votes.at[i].target);
}

static void describe(const wl_turn *t) {
    PUT(t->turn, t->smartness, t->pot, t->tie == WL_REMOVE_SMARTER);
    for (int player = 0; player < 11; player++) {
        PUT(wl_is_in(t, player));
        for (int turn = 0; turn < 8; turn++) PUT(wl_vote_of(t, turn, player));
    }
    wl_players opponents = wl_opponents(t);
    PUT(opponents.count);
    for (int i = 0; i < opponents.count; i++) PUT(opponents.at[i]);
    put_votes(wl_history(t));
    put_votes(wl_last_votes(t));
    put_votes(wl_votes_against_me(t));
    PUT(wl_my_last_vote(t));
}

static int strategy(const wl_turn *t) {
    static uint64_t times_chosen[10];
    uint64_t weight[10] = {0};
    wl_votes votes = wl_history(t);
    for (int i = 0; i < votes.count; i++) weight[votes.at[i].target]++;
    votes = wl_last_votes(t);
    for (int i = 0; i < votes.count; i++) weight[votes.at[i].target] += 2;
    votes = wl_votes_against_me(t);
    for (int i = 0; i < votes.count; i++) weight[votes.at[i].voter] += 3;
    weight[wl_my_last_vote(t)] += 2;
    int choice = 0;
    uint64_t most = 0;
    wl_players opponents = wl_opponents(t);
    for (int i = 0; i < opponents.count; i++) {
        int player = opponents.at[i];
        uint64_t w = 1 + weight[player] + times_chosen[player] + ludus_random_below(8);
        if (w > most) choice = player, most = w;
    }
    times_chosen[choice]++;
    return choice;
}

__attribute__((noinline)) static void give_up(int smartness) {
    assert(smartness != 4 && "no plan for seat 4");
}

int weakest_link_vote(const wl_turn *t) {
    if (t->pot == 1000) describe(t);
    if (t->pot == 1001) {
        PUT(ludus_random() >> 32);
        PUT(ludus_random_below(6));
        PUT(ludus_random_float());
        PUT(ludus_fuel());
        PUT(ludus_fuel());
    }
    if (t->pot == 1004) PUT(ludus_param("depth", 3), ludus_param("greed", 0), ludus_param("unset", -2.5));
    if (t->pot == 1002) give_up(t->smartness);
    return strategy(t);
}

wb_stats water_balloon_stats(const wb_setup *s) {
    PUT(s->player_count, s->steps, s->my_index, WB_STAT_POINTS, WB_REACH_HEIGHT, WB_REACH_DISTANCE);
    wb_stats stats = {.speed = 1.5, .strength = 2.5, .luck = 3.5};
    return stats;
}

wb_action water_balloon_act(const wb_state *s) {
    wb_balloon b = s->balloon;
    PUT(s->player_count, s->steps, s->my_index, s->step, b.x, b.y, b.height, b.vx, b.vy, b.vz);
    for (int i = 0; i < s->player_count; i++) {
        wb_player p = s->players[i];
        PUT(p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck);
    }
    PUT(wb_me(s).x, wb_distance_to(s, b.x, b.y), wb_in_reach(s));
    wb_action actions[] = {wb_wait(), wb_move(1, 2), wb_hit(3, 4, 5), wb_move_towards(s, b.x, b.y)};
    return actions[s->step % 4];
}

gl_direction gladiators_step(const gl_field *f) {
    gl_gladiator c = f->champion;
    PUT(f->iteration, f->step, f->max_steps, f->towers_move, f->fatigue);
    PUT(c.id, c.age, c.survival_probability, c.expected_generations, c.emotional_intelligence);
    PUT(c.physical_condition, c.upper_body_strength, c.lower_body_strength, c.resistance);
    PUT(f->me.x, f->me.y, f->me.resistance, f->opponent.x, f->opponent.y, f->opponent.resistance);
    PUT(GL_NO_TOWER, GL_PLAIN, GL_FIRE, GL_EXPLOSIVE);
    for (int i = 0; i < 100; i++) {
        gl_cell cell = {i % 10, i / 10};
        PUT(f->towers[cell.y][cell.x], gl_cost(f, cell));
    }
    gl_cell route[256];
    int length = 0;
    route[length++] = gl_here(f);
    for (int d = 0; d < 4; d++) {
        PUT(gl_is_open(f, gl_next(gl_here(f), GL_DIRECTIONS[d])));
        route[length++] = gl_next(gl_here(f), GL_DIRECTIONS[d]);
    }
    for (int i = 0; i < f->max_steps; i++) route[length++] = GL_EXIT;
    if (f->towers_move) gl_show_route(route, length);
    gl_direction steps[] = {GL_STAY, GL_UP, GL_RIGHT, GL_DOWN, GL_LEFT};
    return steps[f->step % 5];
}
