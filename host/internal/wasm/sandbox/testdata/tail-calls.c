// A threaded interpreter, whose handlers hand over by tail calls. The message says how many steps it takes.
#define EXPORT(name) __attribute__((export_name(#name))) int name(int size)
#define NEXT(value) __attribute__((musttail)) return handlers[(value) % 3](steps - 1, value)

typedef unsigned handler(unsigned steps, unsigned value);
static handler add, multiply, flip;
handler *handlers[] = {add, multiply, flip};
static unsigned buffer[20];

static unsigned add(unsigned steps, unsigned value) {
  if (!steps) return value;
  NEXT(value + steps);
}

static unsigned multiply(unsigned steps, unsigned value) {
  if (!steps) return value;
  NEXT(value * 7 + 1);
}

static unsigned flip(unsigned steps, unsigned value) {
  if (!steps) return value;
  NEXT(~value >> 1);
}

EXPORT(ludus_buffer) { return (int)buffer; }

EXPORT(weakest_link_v1) {
  buffer[0] = handlers[0](buffer[0], 0);
  return 4;
}
