// Fills a square whose side the message gives. The calls nest once for each cell.
#define EXPORT(name) __attribute__((export_name(#name))) int name(int size)

static int buffer[20], side;
static char seen[256][256];

static int fill(int x, int y) {
  if (x < 0 || y < 0 || x >= side || y >= side || seen[y][x]) return 0;
  seen[y][x] = 1;
  return 1 + fill(x + 1, y) + fill(x - 1, y) + fill(x, y + 1) + fill(x, y - 1);
}

EXPORT(ludus_buffer) { return (int)buffer; }

EXPORT(weakest_link_v1) {
  side = buffer[0];
  buffer[0] = fill(0, 0);
  return 4;
}
