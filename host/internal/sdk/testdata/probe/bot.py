# The probe of bot.go, in Python. A test adds a call of start.

import os
import struct

import ludus
from ludus import gladiators as gl
from ludus import water_balloon as wb
from ludus import weakest_link as wl


def put(*values):
    for value in values:
        ludus.log(struct.unpack("Q", struct.pack("d", value))[0])


def put_votes(votes):
    put(len(votes))
    for v in votes:
        put(v.turn, v.voter, v.target)


def describe(t):
    put(t.turn, t.smartness, t.pot, t.tie == "remove-smarter")
    for player in range(11):
        put(t.is_in(player), *(t.vote_of(turn, player) or 0 for turn in range(8)))
    put(len(t.opponents()), *t.opponents())
    put_votes(t.history())
    put_votes(t.last_votes())
    put_votes(t.votes_against_me())
    put(t.my_last_vote() or 0)


def give_up(t):
    raise ValueError(f"no plan for seat {t.smartness}")


DEPTH = ludus.param("depth", 3)
times_chosen = [0] * 10


def vote(t):
    if t.pot == 1000:
        describe(t)
    if t.pot == 1001:
        put(ludus.random() >> 32, ludus.random_below(6), ludus.random_float(), ludus.fuel(), ludus.fuel())
    if t.pot == 1004:
        assert os.environ["LUDUS_PARAM_depth"] == str(DEPTH)
        put(DEPTH, ludus.param("greed", 0), ludus.param("unset", -2.5))
    if t.pot == 1002:
        give_up(t)
    weight = [0] * 10
    for v in t.history():
        weight[v.target] += 1
    for v in t.last_votes():
        weight[v.target] += 2
    for v in t.votes_against_me():
        weight[v.voter] += 3
    weight[t.my_last_vote() or 0] += 2
    choice = max(t.opponents(), key=lambda p: weight[p] + times_chosen[p] + ludus.random_below(8))
    times_chosen[choice] += 1
    return choice


class BalloonBot:
    def stats(self, s):
        put(s.player_count, s.steps, s.my_index, wb.STAT_POINTS, wb.REACH_HEIGHT, wb.REACH_DISTANCE)
        return wb.Stats(1.5, 2.5, 3.5)

    def act(self, s):
        b = s.balloon
        put(len(s.players), s.steps, s.my_index, s.step, b.x, b.y, b.height, b.vx, b.vy, b.vz)
        for p in s.players:
            put(p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck)
        put(s.me().x, s.distance_to(b.x, b.y), s.in_reach())
        return [wb.wait(), wb.move(1, 2), wb.hit(3, 4, 5), s.move_towards(b.x, b.y)][s.step % 4]


def step(f):
    c = f.champion
    put(f.iteration, f.step, f.max_steps, f.towers_move, f.fatigue)
    put(c.id, c.age, c.survival_probability, c.expected_generations, c.emotional_intelligence)
    put(c.physical_condition, c.upper_body_strength, c.lower_body_strength, c.resistance)
    put(f.me.x, f.me.y, f.me.resistance, f.opponent.x, f.opponent.y, f.opponent.resistance)
    kinds = ["none", "plain", "fire", "explosive"]
    put(*map(kinds.index, gl.Tower.__args__))
    for i in range(100):
        put(kinds.index(f.towers[i // 10][i % 10]), f.cost(gl.Cell(i % 10, i // 10)))
    around = [f.here().next(d) for d in gl.DIRECTIONS]
    put(*map(f.is_open, around))
    assert [cell.on_field() for cell in around] == [f.me.y > 0, f.me.x < 9, f.me.y < 9, f.me.x > 0]
    if f.towers_move:
        gl.show_route([f.here(), *around] + [gl.EXIT] * f.max_steps)
    return ["stay", *gl.DIRECTIONS][f.step % 5]


def start(export):
    game, strategy = {"weakest_link_v1": (wl, vote), "water_balloon_v1": (wb, BalloonBot), "gladiators_v1": (gl, step)}[export]
    game.bot(strategy)
