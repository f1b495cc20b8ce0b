import ludus


@ludus.game
def play(match: ludus.Match) -> list[int]:
    stones, seat = match.rules.stones, match.random.randrange(2)
    while True:
        reply = match.ask(seat, "take", stones=stones)  # None after a fault
        count = reply.count if reply else 1
        if not 1 <= count <= min(3, stones):
            match.illegal(seat, "take 1 to 3, and no more than are left")
            count = 1
        stones -= count
        # {0} is shown as the bot in seat 0.
        match.record("take", f"{{{seat}}} takes {count}, leaving {stones}", stones=stones)
        if stones == 0:
            return [int(s == seat) for s in range(match.seats)]
        seat = 1 - seat
