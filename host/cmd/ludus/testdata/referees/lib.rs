use ludus::game::{Bid, Greet, Match};

ludus::play_game!(play);

fn play(game: &mut Match) -> Vec<f64> {
    let rules = game.rules;
    game.record(
        "rules",
        rules.pace,
        &[
            ("number", &rules.type_),
            ("share", &rules.share),
            ("strict", &rules.strict),
            ("seats", &game.seats),
        ],
    );
    for seat in 0..game.seats {
        let greeted = game.ask_greet(seat, &Greet {}).is_some();
        let message = Bid {
            trumps: rules.trumps,
            hand: (0..seat).map(|_| game.dice("deck", 1000) as u16).collect(),
        };
        let bid = game.ask_bid(seat, &message);
        if seat == 1 {
            game.illegal(seat, "too low");
        }
        game.record(
            "bid",
            bid.as_ref().map_or("nothing", |bid| &bid.remark),
            &[
                ("greeted", &greeted),
                ("hand", &message.hand),
                ("amount", &bid.as_ref().map(|bid| bid.amount)),
            ],
        );
    }
    vec![-1.0, rules.share, rules.type_ as f64]
}
