import random
from typing import Any

import ludus


@ludus.bot
def take(turn: Any) -> int:
    """Takes any number that is allowed."""
    return random.randint(1, min(3, turn.stones))
