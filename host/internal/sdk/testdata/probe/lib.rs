//! The probe of bot.go, in Rust.

use ludus::{gladiators as gl, water_balloon as wb, weakest_link as wl};

ludus::play_weakest_link!(Probe);
ludus::play_water_balloon!(Probe);
ludus::play_gladiators!(Probe);

#[derive(Default)]
struct Probe {
    times_chosen: [u64; 10],
}

macro_rules! put {
    ($($value:expr),*) => {{ $(ludus::log!("{}", ($value as f64).to_bits());)* }};
}

fn put_votes(votes: Vec<wl::Vote>) {
    put!(votes.len());
    votes.iter().for_each(|v| put!(v.turn, v.voter, v.target));
}

fn describe(t: &wl::Turn) {
    put!(t.turn, t.smartness, t.pot, u8::from(t.tie == wl::Tie::RemoveSmarter));
    for player in 0..11 {
        put!(u8::from(t.is_in(player)));
        (0..8).for_each(|turn| put!(t.vote_of(turn, player).unwrap_or(0)));
    }
    put!(t.opponents().count());
    t.opponents().for_each(|player| put!(player));
    put_votes(t.history().collect());
    put_votes(t.last_votes().collect());
    put_votes(t.votes_against_me().collect());
    put!(t.my_last_vote().unwrap_or(0));
}

#[inline(never)]
fn give_up(smartness: usize) {
    panic!("no plan for seat {smartness}");
}

impl wl::Bot for Probe {
    fn vote(&mut self, t: &wl::Turn) -> wl::Player {
        match t.pot {
            1000 => describe(t),
            1001 => {
                put!(ludus::random() >> 32, ludus::random_below(6), ludus::random_float());
                put!(ludus::fuel(), ludus::fuel());
                // The logarithm shares its name with the host's log.
                assert!(f64::from(std::hint::black_box(t.pot)).ln() > 6.9);
            }
            1004 => {
                put!(ludus::param("depth", 3.0), ludus::param("greed", 0.0));
                put!(ludus::param("unset", -2.5));
            }
            1002 => give_up(t.smartness),
            _ => {}
        }
        let mut weight = [0; 10];
        t.history().for_each(|v| weight[v.target] += 1);
        t.last_votes().for_each(|v| weight[v.target] += 2);
        t.votes_against_me().for_each(|v| weight[v.voter] += 3);
        weight[t.my_last_vote().unwrap_or(0)] += 2;
        let (mut choice, mut most) = (0, 0);
        for player in t.opponents() {
            let w = 1 + weight[player] + self.times_chosen[player] + ludus::random_below(8) as u64;
            if w > most {
                (choice, most) = (player, w);
            }
        }
        self.times_chosen[choice] += 1;
        choice
    }
}

impl wb::Bot for Probe {
    fn stats(&mut self, s: &wb::Setup) -> wb::Stats {
        put!(s.player_count, s.steps, s.my_index, wb::STAT_POINTS, wb::REACH_HEIGHT, wb::REACH_DISTANCE);
        wb::Stats { speed: 1.5, strength: 2.5, luck: 3.5 }
    }

    fn act(&mut self, s: &wb::State) -> wb::Action {
        let b = s.balloon;
        put!(s.players.len(), s.steps, s.my_index, s.step, b.x, b.y, b.height, b.vx, b.vy, b.vz);
        s.players.iter().for_each(|p| put!(p.x, p.y, p.stats.speed, p.stats.strength, p.stats.luck));
        put!(s.me().x, s.distance_to(b.x, b.y), u8::from(s.in_reach()));
        match s.step % 4 {
            0 => wb::Action::Wait,
            1 => wb::Action::Move { x: 1.0, y: 2.0 },
            2 => wb::Action::Hit { x: 3.0, y: 4.0, z: 5.0 },
            _ => s.move_towards(b.x, b.y),
        }
    }
}

impl gl::Bot for Probe {
    fn step(&mut self, f: &gl::Field) -> gl::Direction {
        use gl::{Direction::*, Tower};
        let c = f.champion;
        put!(f.iteration, f.step, f.max_steps, u8::from(f.towers_move), f.fatigue);
        put!(c.id, c.age, c.survival_probability, c.expected_generations, c.emotional_intelligence);
        put!(c.physical_condition, c.upper_body_strength, c.lower_body_strength, c.resistance);
        put!(f.me.x, f.me.y, f.me.resistance, f.opponent.x, f.opponent.y, f.opponent.resistance);
        put!(Tower::None as u8, Tower::Plain as u8, Tower::Fire as u8, Tower::Explosive as u8);
        for i in 0..100 {
            let cell = gl::Cell { x: i % 10, y: i / 10 };
            put!(f.towers[cell] as u8, f.cost(cell));
        }
        let mut route = vec![f.here()];
        for direction in gl::DIRECTIONS {
            put!(u8::from(f.is_open(f.here().next(direction))));
            route.push(f.here().next(direction));
        }
        route.extend((0..f.max_steps).map(|_| gl::EXIT));
        if f.towers_move {
            gl::show_route(&route);
        }
        [Stay, Up, Right, Down, Left][f.step as usize % 5]
    }
}
