"""Runs /bot.py in CPython, and tells the host why it failed.

boot() runs once, when the runtime is built, and every bot begins from the memory
that it leaves. So what it imports costs a bot nothing. run() is a bot's start-up.
"""

import atexit
import gc
import importlib
import io
import json
import os
import pkgutil
import random
import struct
import sys
import types
from collections.abc import Iterable
from typing import NoReturn

USUAL_MODULES = (
    "array bisect collections contextlib copy dataclasses decimal enum fractions functools heapq "
    "itertools math operator pathlib queue re statistics string time typing __future__"
)
ENTRY = "/bot.py"
MOST_CALLS = 60
MOST_GENERATORS = 16
MOST_ENVIRONMENT = 32 << 10  # bytes, and more than the most parameters take
PARAM_PREFIX = "LUDUS_PARAM_"

devices: dict[str, int] = {}
params: dict[str, float] = {}
generators: list[random.Random] = []  # kept alive, since the host writes into them
spare = bytearray(256 << 10)  # memory to report with, once the script has used up the rest


def read_word(device: str) -> int:
    return int.from_bytes(os.read(devices[device], 8), "little")


def read_param(name: str, default: float) -> float:
    """Tells the host of the read, so that it can point out a parameter that is set and never read."""
    os.write(devices["param"], struct.pack("<d", default) + name.encode())
    return params.get(name, default)


def enter_environment() -> None:
    """CPython read its environment in boot(), before there was a bot."""
    file = os.open("/.ludus/environ", os.O_RDONLY)
    variables = os.read(file, MOST_ENVIRONMENT).decode()
    os.close(file)
    for variable in filter(None, variables.split("\0")):
        name, _, value = variable.partition("=")
        os.environ[name] = value
        if name.startswith(PARAM_PREFIX):
            params[name.removeprefix(PARAM_PREFIX)] = float(value)


def reseed_for_each_match(generator: random.Random) -> None:
    """Has the host fill a Mersenne Twister from the seat's stream. It listens only in start-up."""
    state_offset, state_size = 12, 624 * 4
    if len(generators) < MOST_GENERATORS:
        generators.append(generator)
        os.write(devices["reseed"], struct.pack("<II", id(generator) + state_offset, state_size))


def watch_generators() -> None:
    """Without this, a Random() made in start-up would give the same numbers in every match."""
    stock = random.Random.__init__

    def init(self: random.Random, x: int | None = None) -> None:
        stock(self, x)
        if x is None and devices:
            reseed_for_each_match(self)

    random.Random.__init__ = init  # type: ignore[assignment,method-assign]


def open_streams() -> None:
    """No layer holds back a whole line, so a script never needs to flush."""
    reader = io.BufferedReader(io.FileIO(0, "r", closefd=False))
    output, log = io.FileIO(1, "w", closefd=False), io.FileIO(2, "w", closefd=False)
    sys.stdin = io.TextIOWrapper(reader, "utf-8", newline="\n")
    sys.stdout = io.TextIOWrapper(output, "utf-8", "backslashreplace", "\n", line_buffering=True)
    sys.stderr = io.TextIOWrapper(log, "utf-8", "backslashreplace", "\n", write_through=True)
    vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout, __stderr__=sys.stderr)


def boot() -> NoReturn:
    host = types.ModuleType("_ludus_host")
    vars(host).update(
        fuel=lambda: read_word("fuel"),
        random=lambda: read_word("random"),
        param=read_param,
        log=lambda text: print(text, file=sys.stderr),
    )
    sys.modules[host.__name__] = host
    open_streams()
    for name in USUAL_MODULES.split():
        importlib.import_module(name)
    for module in pkgutil.walk_packages([os.path.dirname(__file__)]):
        if module.name.partition(".")[0] == "ludus":
            importlib.import_module(module.name)
    watch_generators()

    # Work that is slow the first few times is done now, and not in every match.
    compile("pass", ENTRY, "exec")
    for _ in range(64):
        json.dumps(json.loads('{"a": [1, 2.5, "b"]}\n'))
        random.choice([random.random(), random.randrange(9)])

    sys.argv[:] = [ENTRY[1:]]
    sys.path[:] = ["/", *(folder for folder in sys.path if folder.startswith("/usr/"))]
    sys.path_importer_cache.pop("/", None)
    gc.collect()
    gc.freeze()  # later collections then leave these objects, and their pages, alone
    os._exit(0)


def report(reason: str, calls: Iterable[tuple[str, int | None, str]]) -> NoReturn:
    """Ends the move. Calls are innermost first, and the host keeps those in the script's own files."""
    lines = [reason[:400].replace("\n", " "), *(f"{file}\t{line}\t{name}" for file, line, name in calls)]
    os.write(devices["fault"], "\n".join(lines).encode("utf-8", "backslashreplace"))
    os._exit(1)


def describe(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, SystemExit):
        return f"called exit({'' if error.code is None else repr(error.code)}); a script must answer every line"
    if isinstance(error, SyntaxError):
        return f"{name}: {error.msg}"
    if isinstance(error, MemoryError):
        return f"{name}: {str(error) or 'out of memory'}"
    if isinstance(error, RecursionError):
        return f"{name}: {error} (runaway recursion)"
    if isinstance(error, ModuleNotFoundError):
        return (
            f"{name}: {error} (a bot can import ludus, its package's .py files, and the standard library "
            "of Python 3.12 apart from processes, threads and networks)"
        )
    return f"{name}: {error}" if str(error) else name


def fail(error: BaseException) -> NoReturn:
    spare.clear()
    passed: list[types.TracebackType] = []
    trace = error.__traceback__
    while trace:
        passed.append(trace)
        trace = trace.tb_next
    calls = [(t.tb_frame.f_code.co_filename, t.tb_lineno, t.tb_frame.f_code.co_name) for t in passed[:-MOST_CALLS:-1]]
    if isinstance(error, SyntaxError) and error.filename:
        calls.insert(0, (error.filename, error.lineno or 0, ""))
    report(describe(error), calls)


def locate() -> NoReturn:
    """Is called on top of a script that the host has stopped."""
    calls: list[tuple[str, int | None, str]] = []
    frame: types.FrameType | None = sys._getframe()
    while frame and len(calls) < MOST_CALLS:
        calls.append((frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name))
        frame = frame.f_back
    report("", calls)


def run() -> NoReturn:
    for name in ("fuel", "random", "reseed", "fault", "param"):
        devices[name] = os.open("/.ludus/" + name, os.O_RDWR)
    enter_environment()
    reseed_for_each_match(random._inst)
    # As under python3, a package's queue.py comes before the library's.
    for file in os.listdir("/"):
        if file.endswith(".py") and file not in ("ludus.py", "__main__.py"):
            sys.modules.pop(file[:-3], None)

    main = vars(sys.modules["__main__"])
    main["__file__"] = ENTRY
    try:
        with open(ENTRY, "rb", buffering=0) as entry:
            code = compile(entry.read(), ENTRY, "exec", dont_inherit=True)
        exec(code, main)
        # The SDK's loop is an exit function, and their exceptions come to this hook.
        sys.unraisablehook = lambda lost: fail(lost.exc_value) if "atexit" in (lost.err_msg or "") else None  # type: ignore[arg-type]
        atexit._run_exitfuncs()
    except BaseException as error:
        fail(error)
    os._exit(0)
