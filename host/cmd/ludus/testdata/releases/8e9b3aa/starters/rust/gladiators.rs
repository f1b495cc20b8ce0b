//! A Gladiators bot. It walks the route that costs the least resistance, as if towers never moved.

use ludus::gladiators::{show_route, Bot, Cell, Direction, Field, Grid, DIRECTIONS, EXIT, SIDE};

ludus::play_gladiators!(Strategy);

#[derive(Default)]
struct Strategy {
    /// The best step from each cell.
    plan: Grid<Direction>,
}

impl Bot for Strategy {
    fn step(&mut self, field: &Field) -> Direction {
        if field.step == 0 || field.towers_move {
            self.plan = replan(field);
        }
        let mut route = Vec::new();
        let mut cell = field.here();
        while self.plan[cell] != Direction::Stay {
            cell = cell.next(self.plan[cell]);
            route.push(cell);
        }
        show_route(&route);
        self.plan[field.here()]
    }
}

/// Sweeps the field, from the exit backwards, until no cell finds a cheaper way out.
fn replan(field: &Field) -> Grid<Direction> {
    let mut plan = Grid::filled(Direction::Stay);
    let mut to_exit = Grid::filled(f64::INFINITY);
    to_exit[EXIT] = 0.0;
    let mut improved = true;
    while improved {
        improved = false;
        for i in (0..SIDE * SIDE).rev() {
            let cell = Cell {
                x: i % SIDE,
                y: i / SIDE,
            };
            for direction in DIRECTIONS {
                let next = cell.next(direction);
                if field.is_open(next) && field.cost(next) + to_exit[next] < to_exit[cell] {
                    to_exit[cell] = field.cost(next) + to_exit[next];
                    plan[cell] = direction;
                    improved = true;
                }
            }
        }
    }
    plan
}
