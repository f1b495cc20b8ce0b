from typing import Any

import ludus


@ludus.bot
def take(turn: Any) -> int:
    """Leaves a multiple of four, if it can."""
    return turn.stones % 4 or 1
