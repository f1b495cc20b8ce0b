"""What is changed in NumPy."""

from pathlib import Path

from edits import Tree

tree = Tree(Path("numpy/numpy"))
ARRAY = "_core/src/multiarray/"

# WASI is a platform, and has no threads.
tree.sub("_core/include/numpy/npy_cpu.h", r"defined\(__EMSCRIPTEN__\)", "defined(__wasm__)")
tree.sub("_core/src/*/*.cpp", r"#include <(shared_)?mutex>", "")

# The default integer is npy_intp, which would have the 32 bits of a pointer. It gets 64, as on a desktop,
# and so do sizes and indices. The rest of these edits part it from pointers and from Py_ssize_t.
COMMON = "_core/include/numpy/npy_common.h"
tree.sub(COMMON, r"\w+(?= npy_intp;)", "long long")
tree.sub(COMMON, r"\w+(?= npy_uintp;)", "unsigned long long")
tree.sub(COMMON, r"(?<=NPY_SIZEOF_HASH_T )\w+", "NPY_SIZEOF_LONG")
tree.sub("_core/meson.build", r"(?<=INTP', )'size_t'", "'long long'")
tree.sub("__init__*.pxd", r"signed long(?= npy_u?intp$)", "signed long long")
tree.sub(ARRAY + "arraytypes.c.src", r"(?<=NPY_SIZEOF_PY_INTPTR_T == )NPY_SIZEOF_INTP", "4")
tree.sub("fft/_pocketfft_umath.cpp", r"ptrdiff_t(?= const \*steps)", "npy_intp")
tree.sub(
    "fft/_pocketfft_umath.cpp", r"^#define POCKETFFT_NO", r'#pragma clang diagnostic ignored "-Wc++11-narrowing"\n\g<0>'
)
tree.sub(ARRAY + "alloc.h", r"(PyDataMem_User.*)npy_uintp", r"\1size_t")
tree.sub(ARRAY + "array_method.c", r"Py_ssize_t(?= (subloopsize|length = -1|strides\[))", "npy_intp")
tree.sub(ARRAY + "buffer.c", r"(?<=shape = \()npy_intp", "Py_ssize_t")
tree.sub(ARRAY + "mapping.c", r"npy_intp(?= start, stop)", "Py_ssize_t")
tree.sub(ARRAY + "nditer_pywrap.c", r'"nn"', '"LL"')
tree.sub(ARRAY + "textreading/readtext.c", r"Py_ssize_t(?= (skiplines|max_rows) =)", "npy_intp")
tree.sub(
    ARRAY + "iterators.c",
    r"npy_intp stop;\s*if \(PySlice_GetIndicesEx.*",
    "Py_ssize_t s[4] = {0}; int failed = PySlice_GetIndicesEx(op, max, s, s + 1, s + 2, s + 3);\n"
    "i = s[0], *step_size = s[2], *n_steps = s[3]; if (failed) {",
)
# Variable arguments take only their own size here, so a format must name it.
tree.sub(ARRAY + "hashdescr.c", r"cccii", "ccLLL")
tree.sub("_core/src/umath/ufunc_type_resolution.c", r"ONOOi", "ONOOL")
tree.sub(ARRAY + "scalartypes.c.src", r'(?<="w", )length', "(npy_intp)length")
for file, before in (
    (ARRAY + "co[mn]*.c", "string of length"),
    (ARRAY + "ctors.c", "%c item size"),
    (ARRAY + "descriptor.c", "field alignment|descriptor requires|requires alignment of"),
    (ARRAY + "multiarraymodule.c", '"size|has size'),
    (ARRAY + "shape.c", "array of size"),
    (ARRAY + "item_selection.c", r'shape \(|,\) \(|kth\(=|out of bounds \(|"item'),
    (ARRAY + "textreading/rows.c", "max_rows="),
    ("_core/src/umath/ufunc_object.c", r'\(size|"from'),
    ("_core/src/umath/string_ufuncs.cpp", "string of length"),
    ("linalg/umath_linalg.cpp", "[mnp]=|must be"),
):
    tree.sub(file, rf"((?:{before}) ?)%z?d", r"\1%lld")
# An array too large for a pointer is refused, and not cut down to its low 32 bits.
for file in ("ctors.c", "shape.c"):
    tree.sub(
        ARRAY + file, r"(PyDataMem_User\w*NEW\w*\([^;]*?)\b((new)?nbytes)(?=,)", r"\1PyArray_MIN(\2, PY_SSIZE_T_MAX)"
    )

# An iterator keeps pointers and strides in slots of one size.
tree.sub(ARRAY + "nditer_impl.h", r"NPY_SIZEOF_PY_INTPTR_T", "NPY_SIZEOF_INTP")
tree.sub(ARRAY + "nditer_impl.h", r"Py_intptr_t", "npy_intp")
tree.sub(ARRAY + "nditer_*.c*", r"(memcpy\(.*NAD_PTRS.*)NPY_SIZEOF_INTP", r"\1sizeof(char *)")
tree.sub(ARRAY + "nditer_api.c", r"(?<=return \(npy_intp\*\))NAD_PTRS.*nop", r"(\g<0>)")
tree.sub(ARRAY + "nditer_pywrap.c", r"\*(?=NpyIter_GetIndexPtr)", "*(intptr_t *)")

# The legacy generator counts in C's long, which has 64 bits on a desktop too.
tree.sub("_core/include/numpy/random/distributions.h", r"#ifdef NP_RANDOM_LEGACY", "#if 0")
tree.sub("random/src/distributions/distributions.c", r"#if ULONG_MAX <= 0xffffffffUL", "#if 0")
tree.sub("random/src/legacy/legacy-distributions.c", r"\blong\b", "int64_t")
tree.sub("random/mtrand.pyx", r"(?<![-s] )(?<!-)\blong(?= \*?\w+[,;)\n]| ?\*?>)", "int64_t")
tree.sub("random/mtrand.pyx", r'np\.long\b|np\.dtype\("long"\)', "np.dtype(np.int64)")
tree.sub("random/mtrand.pyx", r"astype\('l'", "astype('q'")
tree.sub("random/_common.pyx", r"long LONG_MAX", "long long LONG_MAX")
tree.sub("random/_common.pyx", r"\bLONG_MAX", "LLONG_MAX")

# The runtime has no f2py and no tests. `from numpy import *` must not ask for them, or pay for numpy.testing.
tree.sub("__init__.py", r'"(f2py|testing)", ', "")
tree.sub("testing/_private/utils.py", r"^from .* import pd_NA", "pd_NA = object()")

# Cython writes a source's whole path into its code, unless that lies in the build's own folder.
tree.sub("random/meson.build", r"'(_mt19937|_philox|_pcg64|_sfc64|_common|bit_generator)\.pyx'", r"fs.copyfile(\g<0>)")

# WASI has no dup. See borrow_file in shims.c.
FILES = "_core/include/numpy/npy_3kcompat.h"
tree.sub(FILES, r'PyObject_CallMethod\(os, "dup".*', "PyLong_FromLong(fd);")
tree.sub(FILES, r"handle = fdopen", "FILE *borrow_file(int, const char *); handle = borrow_file")


def tell_launcher(file: str, method: str, call: str) -> None:
    """Ends a method with a call of _ludus_numpy.py, which makes generators follow the match."""
    tree.sub(
        f"random/{file}.pyx",
        rf"^    def {method}.*\n(?:(?: {{8}}.*)?\n)+",
        rf"\g<0>        import _ludus_numpy; _ludus_numpy.{call}\n\n",
    )


tree.sub(
    "random/bit_generator.pxd",
    r"^cdef class BitGenerator.*",
    r"\g<0>\n    cdef object __weakref__\n    cdef public object _ludus",
)
tell_launcher("mtrand", r"__init__\(", "wrapped(self, <size_t>&self._aug_state.has_gauss)")
SPARE_HALF = "<size_t>&self.rng_state.has_uint32, 0"
# The part of a state that any bytes are good for, and the words that must be reset with it.
for file, state, words in (
    ("_mt19937", "rng_state.key", ""),
    ("_pcg64", "pcg64_random_state", SPARE_HALF),
    ("_philox", "philox_key", SPARE_HALF + ", <size_t>&self.rng_state.buffer_pos, 4"),
    ("_sfc64", "rng_state.s", SPARE_HALF),
):
    size = "16" if file == "_pcg64" else f"sizeof(self.{state})"  # its increment must stay odd
    call = f"seeded(self, %s, <size_t>&self.{state}, {size}, {words})"
    tell_launcher(file, r"__init__\(", call % ("seed is None and key is None" if file == "_philox" else "seed is None"))
    tell_launcher(file, r"state\(self, value", call % "False")
    if file == "_mt19937":
        tell_launcher(file, r"_legacy_seeding\(", call % "seed is None")

tree.write()
