# One strategy, which this folder has in several forms. It uses every field of the message, and its own state.

import ludus

grudge = [0] * 10


@ludus.bot
def vote(turn):
    print("pot:", turn.pot)
    for voter, target in enumerate(turn.votes[-1] if turn.votes else [], 1):
        grudge[voter] += target == turn.smartness
    lean = turn.pot + turn.turn + (turn.tie == "remove-smarter")
    return max((p for p in turn.players if p != turn.smartness), key=lambda p: 3 * grudge[p] + (p * lean) % 5)
