// The program: CPython, with NumPy's modules and ours built in.
#include <Python.h>

#define MODULES(X)                            \
  X("", _ludus_message)                       \
  X("numpy._core.", _multiarray_umath)        \
  X("numpy.fft.", _pocketfft_umath)           \
  X("numpy.linalg.", _umath_linalg)           \
  X("numpy.linalg.", lapack_lite)             \
  X("numpy.random.", _bounded_integers)       \
  X("numpy.random.", _common)                 \
  X("numpy.random.", _generator)              \
  X("numpy.random.", _mt19937)                \
  X("numpy.random.", _pcg64)                  \
  X("numpy.random.", _philox)                 \
  X("numpy.random.", _sfc64)                  \
  X("numpy.random.", bit_generator)           \
  X("numpy.random.", mtrand)

#define DECLARE(package, name) PyObject *PyInit_##name(void);
#define ENTRY(package, name) {package #name, PyInit_##name},
MODULES(DECLARE)
static struct _inittab modules[] = {MODULES(ENTRY){0}};

int main(int count, char **arguments) {
  PyImport_ExtendInittab(modules);
  return Py_BytesMain(count, arguments);
}
