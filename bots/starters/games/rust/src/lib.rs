use ludus::game::{Match, Take};

ludus::play_game!(play);

/// Plays one match, and returns a score for each seat.
fn play(game: &mut Match) -> Vec<f64> {
    let mut stones = game.rules.stones as u8;
    let mut seat = ludus::random_below(2);
    loop {
        let reply = game.ask_take(seat, &Take { stones }); // None after a fault
        let mut count = reply.map_or(1, |reply| reply.count);
        if !(1..=stones.min(3)).contains(&count) {
            game.illegal(seat, "take 1 to 3, and no more than are left");
            count = 1;
        }
        stones -= count;
        let text = format!("{{{seat}}} takes {count}, leaving {stones}"); // {0} is the bot in seat 0
        game.record("take", &text, &[("stones", &stones)]);
        if stones == 0 {
            let mut scores = vec![0.0; game.seats];
            scores[seat] = 1.0;
            return scores;
        }
        seat = 1 - seat;
    }
}
