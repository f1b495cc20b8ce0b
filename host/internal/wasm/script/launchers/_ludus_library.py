"""Fits parts of the standard library to a sandbox with one thread, no sockets and files that never change."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Patch = Callable[[Any], None]

patches: dict[str, Patch] = {}


def after_import(name: str) -> Callable[[Patch], Patch]:
    """Has a function change a module of Python source when it is imported, so that other scripts pay nothing."""
    return lambda patch: patches.setdefault(name, patch)


class Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        if name not in patches:
            return None
        spec = next(
            filter(None, (finder.find_spec(name, path) for finder in sys.meta_path if finder is not Finder)), None
        )
        if spec and spec.loader:
            spec.loader = Loader(spec.loader, patches[name])  # type: ignore[assignment]
        return spec


class Loader:
    def __init__(self, stock: Any, patch: Patch) -> None:
        self.stock, self.patch = stock, patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stock, name)

    def exec_module(self, module: ModuleType) -> None:
        self.stock.exec_module(module)
        self.patch(module)


@after_import("asyncio.selector_events")
def run_in_one_thread(module: Any) -> None:
    """A loop keeps a pair of sockets for other threads to wake it by. Work for those threads is done at once."""

    def run_in_executor(self: Any, _executor: object, function: Callable[..., object], *values: object) -> Any:
        future = self.create_future()
        try:
            future.set_result(function(*values))
        except Exception as error:
            future.set_exception(error)
        return future

    loop = module.BaseSelectorEventLoop
    loop._make_self_pipe = loop._close_self_pipe = loop._write_to_self = lambda _: None
    loop.run_in_executor = run_in_executor


@after_import("sqlite3.dbapi2")
def open_without_writing(module: Any) -> None:
    """A database that is new, or in WAL mode, needs files to write. So it is held in memory."""
    stock = module.connect
    versions, plain = slice(18, 20), b"\1\1"  # in a database's header

    @functools.wraps(stock)
    def connect(database: Any, *values: Any, **named: Any) -> Any:
        path, contents = os.fsdecode(database), bytearray()
        if path.startswith("file:"):
            from urllib.parse import unquote, urlsplit  # few scripts need it

            path = unquote(urlsplit(path).path)
        elif not os.path.exists(path):
            database = ":memory:"
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if (header := file.read(versions.stop))[versions] == b"\2\2":
                    database, contents = ":memory:", bytearray(header + file.read())
                    contents[versions] = plain
        connection = stock(database, *values, **named)
        if contents:
            connection.deserialize(contents)
        connection.executescript("pragma temp_store = memory")
        return connection

    module.connect = connect
