
#[cfg(test)]
mod tests {
    use super::*;
    use ludus::{gladiators as gl, testing, water_balloon as wb};

    /// The numbers in a value, in order.
    fn numbers(value: impl std::fmt::Debug) -> Vec<f64> {
        format!("{value:?}").split([' ', ',', '[', ']']).filter_map(|word| word.parse().ok()).collect()
    }

    fn counting(from: u8, to: u8) -> Vec<f64> {
        (from..=to).map(f64::from).collect()
    }

    #[test]
    fn saved_messages() {
        let turn = Turn::decode(include_bytes!("../turn.bin"));
        assert_eq!((turn.pot, turn.tie), (81, ludus::weakest_link::Tie::RemoveSmarter));
        assert_eq!(Strategy {}.vote(&turn), 7);
        assert_eq!(numbers(wb::Setup::decode(include_bytes!("../setup.bin"))), [2., 50., 1.]);

        let state = wb::State::decode(include_bytes!("../state.bin"));
        assert_eq!((state.step, state.steps, state.my_index), (9, 50, 1));
        assert_eq!(numbers((0, state.balloon, state.players)), counting(1, 16));

        let field = gl::Field::decode(include_bytes!("../field.bin"));
        assert_eq!(numbers(&field)[..19], counting(1, 19));
        let cell = gl::Cell { x: 3, y: 8 };
        assert_eq!((field.towers_move, field.towers[cell], field.damage[cell]), (true, gl::Tower::Fire, 6));
    }

    #[test]
    fn stand_ins() {
        ludus::log!("hello");
        testing::seed(7);
        assert_eq!(ludus::random(), 7191089600892374487);
        assert_eq!(std::iter::repeat_with(ludus::fuel).take_while(|&left| left > 0).count(), 999);
        testing::refuel(5000);
        assert_eq!(ludus::fuel(), 4995);
        testing::set_param("set", 2.0);
        assert_eq!(["set", "outside", "unset"].map(|name| ludus::param(name, 3.0)), [2.0, 0.25, 3.0]);
    }
}
