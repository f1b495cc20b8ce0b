"""The referee of Turf. rules.md has the rules."""

import ludus

BARE, WALL = 0, 3
STEPS = {"stay": (0, 0), "north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


@ludus.game
def play(match: ludus.Match) -> list[float]:
    rows = match.case.text.split()  # "#" is a wall, and a digit is where that seat begins
    board = [bytearray(WALL if cell == "#" else BARE for cell in row) for row in rows]
    floor = [(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != "#"]
    painters = [next((x, y) for x, y in floor if rows[y][x] == str(seat)) for seat in range(4)]
    own = {seat: {"seat": seat} for seat in range(4)}
    match.record("start", f"The map is {match.case.name}", rows=rows, painters=painters)

    for turn in range(match.rules.turns):
        replies = match.ask_all("move", own, turn=turn, painters=painters, board=board)
        for seat, (x, y) in enumerate(painters):
            across, down = STEPS[replies[seat].step if replies[seat] else "stay"]
            x, y = x + across, y + down
            if 0 <= y < len(board) and 0 <= x < len(board[y]) and board[y][x] != WALL:
                painters[seat] = x, y

        changes = [(x, y, 1 + seat % 2) for seat, (x, y) in enumerate(painters) if (x, y) not in painters[1 - seat % 2 :: 2]]
        changes += [(*floor[match.dice("rain", len(floor))], BARE) for _ in range(match.rules.rain)]
        for x, y, colour in changes:
            board[y][x] = colour
        match.record("turn", f"Turn {turn + 1}", painters=painters, changes=changes)

    paint = [sum(row.count(colour) for row in board) for colour in (1, 2)]
    return [paint[seat % 2] / sum(paint) if any(paint) else 0.5 for seat in range(4)]
