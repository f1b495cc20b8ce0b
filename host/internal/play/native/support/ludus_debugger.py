"""pdb under `ludus play --exec`, for breakpoint() and in place of `python3 -m pdb`.

A bot's stdin and stdout carry the match, so this pdb reads Ludus's own stdin, and writes to stderr.
"""

import functools
import importlib
import os
import pdb
import sys
from typing import Any, TextIO


@functools.cache
def keyboard() -> TextIO:
    return open("CONIN$" if os.name == "nt" else 3, encoding="utf-8")


class Debugger(pdb.Pdb):
    def __init__(self, *_: Any, **settings: Any) -> None:
        super().__init__(**{**settings, "stdin": keyboard(), "stdout": sys.stderr})

    def run(self, cmd: Any, *scopes: Any, **named: Any) -> None:
        """Also traces the SDK's loop, which is an exit function, and does not start the script again."""
        super().run(f"{cmd}\n__import__('atexit')._run_exitfuncs()", *scopes, **named)
        os._exit(0)


shared = functools.cache(Debugger)


def set_trace() -> None:
    shared().set_trace(sys._getframe(1))


def main() -> None:
    vars(pdb)["Pdb"] = Debugger
    vars(pdb)["main"]()


if __name__ == "__main__":
    importlib.import_module("ludus_debugger").main()  # pdb empties __main__ for the script
