"""A Weakest Link bot. Players are known by their smartness, from 1 to 9."""

from ludus.weakest_link import Turn, bot


@bot
def vote(turn: Turn) -> int:
    opponents = turn.opponents()  # least smart first

    # Removing the weakest keeps the pot growing. One is spared, to beat in the face-off.
    if opponents[1] < turn.smartness:
        return opponents[0]

    # A smarter player who has voted against me may do so again.
    for attack in turn.votes_against_me():
        if attack.voter > turn.smartness and turn.is_in(attack.voter):
            print("paying back", attack.voter)
            return attack.voter
    return opponents[-1]
