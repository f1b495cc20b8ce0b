// What NumPy expects of a system, and WASI lacks.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// WebAssembly has no float flags. These are the ones that code raises itself, as for a singular matrix.
static int raised;

int __wrap_feraiseexcept(int flags) { return raised |= flags, 0; }
int __wrap_feclearexcept(int flags) { return raised &= ~flags, 0; }
int __wrap_fetestexcept(int flags) { return raised & flags; }

// The sandbox has no exceptions. Only the FFT throws, and only for what NumPy has already checked, or for want of memory.
void *__cxa_allocate_exception(size_t size) {
  fputs("NumPy failed in C++, as it does when it is out of memory\n", stderr);
  abort();
}

void __cxa_throw(void *exception, void *type, void *(*destroy)(void *)) { abort(); }

static ssize_t read_from(void *file, char *bytes, size_t size) { return read((int)file, bytes, size); }
static ssize_t write_to(void *file, const char *bytes, size_t size) { return write((int)file, bytes, size); }
static int seek_in(void *file, off_t *offset, int whence) { return (*offset = lseek((int)file, *offset, whence)) < 0 ? -1 : 0; }

// Stands in for dup and fdopen: closing the stream leaves the descriptor open.
FILE *borrow_file(int file, const char *mode) {
  return fopencookie((void *)file, mode, (cookie_io_functions_t){read_from, write_to, seek_in, NULL});
}
