"""Runs a script in CPython, and tells the host why it failed.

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
from typing import NoReturn

import _ludus_dice
import _ludus_library
import _ludus_numpy

USUAL_MODULES = (
    "array bisect collections contextlib copy dataclasses decimal enum fractions functools heapq "
    "itertools math operator pathlib queue re statistics string time typing __future__"
)
ENTRIES = "/bot.py", "/main.py"
MOST_CALLS = 60
MOST_CAUSES = 3
MOST_ENVIRONMENT = 32 << 10  # bytes, and more than the most parameters take
PARAM_PREFIX = "LUDUS_PARAM_"

Call = tuple[str, int | None, str]  # a file, a line and a function

devices: dict[str, int] = {}
params: dict[str, float] = {}
spare = bytearray(256 << 10)  # memory to report with, once the script has used up the rest


def read_word(device: str) -> int:
    return int.from_bytes(os.read(devices[device], 8), "little")


def read_param(name: str, default: float) -> float:
    """Tells the host of the read, so that it can point out a parameter that is set and never read."""
    os.write(devices["param"], struct.pack("<d", default) + name.encode())
    return params.get(name, default)


def binary_messages() -> object:
    """Asks the host for messages in binary, and returns their description. That can be done only in start-up."""
    if _ludus_dice.in_match[0]:
        return None
    with open("/.ludus/messages", "rb", buffering=0) as file:
        table = file.read()
    if table:
        os.write(devices["binary"], b"1")
    return table and json.loads(table)


def ask_for_arrays(fields: list[str]) -> None:
    if _ludus_dice.in_match[0]:
        raise RuntimeError("ludus.arrays belongs at the script's top level, before any message")
    os.write(devices["binary"], " ".join(["arrays", *fields]).encode())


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
        binary_messages=binary_messages,
        ask_for_arrays=ask_for_arrays,
        log=lambda text: print(text, file=sys.stderr),
    )
    sys.modules[host.__name__] = host
    open_streams()
    for name in USUAL_MODULES.split():
        importlib.import_module(name)
    for module in pkgutil.walk_packages([os.path.dirname(__file__)]):
        if module.name.partition(".")[0] == "ludus":
            importlib.import_module(module.name)
    _ludus_dice.watch_generators()
    sys.meta_path.insert(0, _ludus_library.Finder)

    # Work that is slow the first few times is done now, and not in every match.
    compile("pass", ENTRIES[0], "exec")
    for _ in range(64):
        json.dumps(json.loads('{"a": [1, 2.5, "b"]}\n'))
        random.choice([random.random(), random.randrange(9)])

    sys.path[:] = ["/", *(folder for folder in sys.path if folder.startswith("/usr/"))]
    sys.path_importer_cache.pop("/", None)
    gc.collect()
    gc.freeze()  # later collections then leave these objects, and their pages, alone
    os._exit(0)


def account(reason: str, calls: list[Call]) -> str:
    """Calls are innermost first, and the host keeps those in the script's own files."""
    return "\n".join([reason[:400].replace("\n", " "), *(f"{file}\t{line}\t{name}" for file, line, name in calls)])


def report(*accounts: str) -> NoReturn:
    """Ends the move. Each account after the first is of the cause of the one before."""
    os.write(devices["fault"], "\n\0".join(accounts).encode("utf-8", "backslashreplace"))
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
    if isinstance(error, ModuleNotFoundError) and error.name == "numpy":
        return f"{name}: {error} ({_ludus_numpy.HOW_TO_GET})"
    if isinstance(error, ModuleNotFoundError):
        return (
            f"{name}: {error} (a bot can import ludus, {'numpy, ' * _ludus_numpy.IS_THERE}its package's .py files, "
            f"and the standard library of Python 3.{sys.version_info.minor} apart from processes, threads and networks)"
        )
    return f"{name}: {error}" if str(error) else name


def calls_of(error: BaseException) -> list[Call]:
    passed: list[types.TracebackType] = []
    trace = error.__traceback__
    while trace:
        passed.append(trace)
        trace = trace.tb_next
    calls: list[Call] = [
        (t.tb_frame.f_code.co_filename, t.tb_lineno, t.tb_frame.f_code.co_name) for t in passed[:-MOST_CALLS:-1]
    ]
    if isinstance(error, SyntaxError) and error.filename:
        calls.insert(0, (error.filename, error.lineno or 0, ""))
    return calls


def cause_of(error: BaseException) -> BaseException | None:
    """What a traceback would show along with an error."""
    if isinstance(error, BaseExceptionGroup):
        return error.exceptions[0]
    return error.__cause__ if error.__suppress_context__ else error.__context__


def fail(error: BaseException) -> NoReturn:
    spare.clear()
    chain = [error]
    while len(chain) <= MOST_CAUSES and (cause := cause_of(chain[-1])) is not None:
        if isinstance(cause, MemoryError) and isinstance(error, MemoryError):
            break  # there was no room for its traceback either
        chain.append(cause)
    report(*[account(describe(link), calls_of(link)) for link in chain])


def locate() -> NoReturn:
    """Is called on top of a script that the host has stopped."""
    calls: list[Call] = []
    frame: types.FrameType | None = sys._getframe()
    while frame and len(calls) < MOST_CALLS:
        calls.append((frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name))
        frame = frame.f_back
    report(account("", calls))


def run_entry(entry: str) -> None:
    main = vars(sys.modules["__main__"])
    main["__file__"], sys.argv[:] = entry, [entry[1:]]
    with open(entry, "rb", buffering=0) as file:
        code = compile(file.read(), entry, "exec", dont_inherit=True)
    exec(code, main)
    # The SDK's loop is an exit function, and their exceptions come to this hook.
    sys.unraisablehook = lambda lost: fail(lost.exc_value) if "atexit" in (lost.err_msg or "") else None  # type: ignore[arg-type]
    atexit._run_exitfuncs()


def run() -> NoReturn:
    for name in ("fuel", "random", "fault", "param", "binary"):
        devices[name] = os.open("/.ludus/" + name, os.O_RDWR)
    enter_environment()
    _ludus_dice.begin_start_up()
    _ludus_numpy.begin_start_up()
    # As under python3, a package's queue.py comes before the library's.
    for file in os.listdir("/"):
        if file.endswith(".py") and file not in ("ludus.py", "__main__.py"):
            sys.modules.pop(file[:-3], None)

    try:
        # A bot.py that plays nothing may be a module of the main.py beside it.
        for entry in filter(os.path.isfile, ENTRIES):
            run_entry(entry)
            if _ludus_dice.in_match[0]:
                os._exit(0)
    except BaseException as error:
        fail(error)
    report("no function is marked @ludus.bot, and the script ended without reading stdin")
