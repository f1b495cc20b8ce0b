"""What is changed in CPython."""

from pathlib import Path

from edits import Tree

tree = Tree(Path("cpython"))

# Calls and loads are dear in the sandbox. So the usual allocator is called directly, and knows of one interpreter.
ALLOCATOR = "Objects/obmalloc.c"
for name in ("malloc", "calloc", "realloc", "free"):
    own = f"_PyObject_{name.title()}"
    call = rf"(_PyMem|_PyObject)\.{name}\(\1\.ctx, (.*)\);"
    tree.sub(ALLOCATOR, call, rf"\1.{name} == {own} ? {own}(NULL, \2) : \g<0>")
tree.sub(ALLOCATOR, r"^(?=void \*?\n_PyObject_(Malloc|Free)\()", "__attribute__((always_inline)) ")
tree.sub(ALLOCATOR, r"^static inline (?=\w+ ?\*?\npymalloc_(alloc|free)\()", r"\g<0>__attribute__((always_inline)) ")
tree.sub(ALLOCATOR, r"^get_state\(void\)\n\{", r"\g<0> return &obmalloc_state_main;")

# Ludus has malloc collect garbage before it fails. That is put off while an arena is added, when pools must not change.
tree.sub(
    ALLOCATOR,
    r"usable_arenas = new_arena\(state\);",
    r"int *collects = &_PyRuntime._main_interpreter.gc.enabled, was = *collects; *collects = 0; \g<0> *collects = was;",
)
tree.sub(
    ALLOCATOR,
    r"^    ptr = PyMem_RawMalloc\(nbytes\);",
    r"""\g<0>
    static int failed;  // a run of failures, as in reporting one, collects only once
    if (!ptr && nbytes <= SMALL_REQUEST_THRESHOLD && !failed) {
        failed = 1;
        PyGC_Collect();
        if ((ptr = pymalloc_alloc(state, ctx, nbytes))) return failed = 0, ptr;
    }
    failed &= !ptr;""",
)

# Long integers get their own multiplication and division, which bulk.txt names, so that hashes and bitboards pay less.
INTEGERS = "Objects/longobject.c"
for name, more, passed in ("x_mul", "", ""), ("x_divrem", ", PyLongObject **r", ", r"):
    head = f"(PyLongObject *a, PyLongObject *b{more})"
    work = f"any_{name}(a, b{passed})"
    tree.sub(
        INTEGERS,
        rf"^static (PyLongObject \*\n){name}(\((?s:.*?)^\}})",
        rf"static inline __attribute__((always_inline)) \1any_{name}\2\n"
        rf"static __attribute__((noinline)) \1bulk_{name}{head} {{ return {work}; }}\n"
        rf"static \1{name}{head} {{ return (long long)_PyLong_DigitCount(a) * _PyLong_DigitCount(b) > 64"
        rf" ? bulk_{name}(a, b{passed}) : {work}; }}",
    )

# NumPy includes this header from C++.
tree.sub("Include/cpython/pthread_stubs.h", r"\brestrict\b", "__restrict")

tree.write()
