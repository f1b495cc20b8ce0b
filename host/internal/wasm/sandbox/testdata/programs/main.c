// A stock program: for each line it answers with its count of moves, the line's length and the next byte of a file.
#include <stdio.h>
#include <string.h>

int main(void) {
  FILE *book = fopen("data/book.txt", "r");
  if (!book || fopen("data/book.txt", "w")) return 1;
  FILE *log = fopen("bot.log", "w");
  char line[256];
  for (int moves = 1; fgets(line, sizeof line, stdin); moves++) {
    fputs("thinking\n", log);
    printf("%d %zu %c\n", moves, strlen(line) - 1, fgetc(book));
  }
}
