"""Packs what `ludus runtime install python` makes the full runtime from."""

import importlib.util
import io
import marshal
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

RECIPE = Path(__file__).parent
SHARE_STEP = 5  # meter.ShareStep
# These need a screen, a compiler or processes, or are tests.
LEFT_OUT = re.compile(
    r"^(idlelib|tkinter|turtle|curses|ensurepip|venv|pydoc_data|__phello__|numpy/(f2py|distutils|_pyinstaller|_build_utils|conftest))"
    r"|(^|/)(tests?|src|code_generators|_examples|pocketfft|lapack_lite)/"
)
PYTEST = "pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"
NOTICES = {
    "CPython": "cpython/LICENSE",
    "The parts that CPython includes": "cpython/Doc/license.rst",
    "Expat": "cpython/Modules/expat/COPYING",
    "HACL*": "cpython/Modules/_hacl/Hacl_Hash_SHA2.h",
    "KaRaMeL": "cpython/Modules/_hacl/include/krml/lowstar_endianness.h",
    "BLAKE2": "cpython/Modules/_blake2/impl/blake2.h",
    "zlib": "zlib/LICENSE",
    "bzip2": "bzip2/LICENSE",
    "SQLite": "sqlite/LICENSE.md",
    "NumPy": "numpy/LICENSE.txt",
    "The parts that NumPy includes": "numpy/LICENSES_bundled.txt",
    "A part of NumPy": "numpy/numpy/**/LICENSE*",
    "NumPy's Dragon4": "numpy/numpy/_core/src/multiarray/dragon4.h",
    "NumPy's Python compatibility header": "numpy/numpy/_core/src/common/pythoncapi-compat/COPYING",
    "wasi-libc": "wasi-libc/LICENSE*",
    "wasi-libc's musl": "wasi-libc/libc-top-half/musl/COPYRIGHT",
    "wasi-libc's cloudlibc": "wasi-libc/libc-bottom-half/cloudlibc/LICENSE",
    "LLVM's libc++, libc++abi and compiler-rt": "sysroot/usr/share/doc/libc++-19-dev-wasm32/copyright",
}


def zipped(files: dict[str, bytes], method: int) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, method, 9)
    return out.getvalue()


def sources() -> Iterator[tuple[str, Path]]:
    for root, pattern in (
        ("cpython/Lib", "**/*.py"),
        ("cpython/" + Path("cpython/pybuilddir.txt").read_text(), "_sysconfigdata*.py"),
        ("numpy", "numpy/**/*.py"),
        ("numpy/build", "numpy/*.py"),
    ):
        for path in sorted(Path(root).glob(pattern)):
            if not LEFT_OUT.search(name := path.relative_to(root).as_posix()):
                yield name, path


def tests() -> Iterator[tuple[str, Path]]:
    """CPython's and NumPy's own tests, and pytest, are for Ludus's tests. No runtime has them."""
    for root, pattern in (
        ("cpython/Lib", "test/**/*"),
        ("numpy/numpy", "**/tests/**/*"),
        *(("tools/lib/python3.13/site-packages", name + "/**/*.py") for name in PYTEST),
        ("tools/lib/python3.13/site-packages", "py.py"),
    ):
        for path in sorted(Path(root).glob(pattern)):
            name = path.relative_to(root).as_posix()
            if path.is_file() and not re.search(r"__pycache__|^(f2py|distutils|typing|_core/src)/", name):
                yield ("numpy-tests/" if "numpy" in root else "") + name, path


def compiled(name: str, path: Path) -> bytes:
    source = path.read_bytes().replace(os.fsencode(Path.cwd()), b".")  # the two builds note where they were made

    code = compile(source, "/usr/local/lib/python313.zip/" + name, "exec", dont_inherit=True)
    unchecked = (1).to_bytes(4, "little") + bytes(8)
    return importlib.util.MAGIC_NUMBER + unchecked + marshal.dumps(code)


def bulk_shares() -> bytes:
    """Has a byte for each function that the module defines, in the order of the linker's map."""
    lines = (RECIPE / "bulk.txt").read_text().splitlines()
    rules = [line.split() for line in lines if line and not line.startswith("#")]
    code = Path("python.map").read_text().partition(" CODE\n")[2].partition(" DATA\n")[0]
    shares, unused = bytearray(), set(range(len(rules)))
    for file, function in re.findall(r"^ +- +\w+ +\w+ {9}(\S+):\((.*)\)$", code, re.M):
        found = next((i for i, r in enumerate(rules) if re.search(r[1], file) and re.fullmatch(r[2], function)), None)
        shares.append(0 if found is None else int(rules[found][0]) // SHARE_STEP)
        unused.discard(found)
    if unused:
        sys.exit(f"bulk.txt: no function matches {rules[min(unused)]}")
    return bytes(shares)


def notices() -> Iterator[str]:
    for title, pattern in NOTICES.items():
        paths = sorted(Path().glob(pattern))
        if not paths:
            sys.exit(f"there is no {pattern}")
        for path in paths:
            text = path.read_text()
            yield f"==== {title}: {path}\n\n{text.partition('*/')[0] if path.suffix == '.h' else text}\n\n"


parts = {
    "python.wasm": Path("python.wasm").read_bytes(),
    "python313.zip": zipped({name + "c": compiled(name, path) for name, path in sources()}, zipfile.ZIP_DEFLATED),
    "bulk": bulk_shares(),
    "tests.zip": zipped({name: path.read_bytes() for name, path in tests()}, zipfile.ZIP_DEFLATED),
    "NOTICES.txt": "".join(notices()).encode(),
}
if bytes(Path.cwd()) + b"/" in parts["python.wasm"]:
    sys.exit(f"python.wasm names {Path.cwd()}, so a build in another folder would differ")
Path(sys.argv[1]).write_bytes(zipped(parts, zipfile.ZIP_STORED))
