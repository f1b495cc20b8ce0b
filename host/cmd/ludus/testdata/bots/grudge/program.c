#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int field(const char *line, const char *key) { return atoi(strstr(line, key) + strlen(key)); }

int main(void) {
    int grudge[10] = {0};
    char line[1000];
    while (fgets(line, sizeof line, stdin)) {
        int turn = field(line, "\"turn\":"), me = field(line, "\"smartness\":");
        char *at = strrchr(line, '['); // the last turn's votes
        for (int voter = 1; turn > 0 && voter <= 9; voter++) grudge[voter] += strtol(at + 1, &at, 10) == me;

        int lean = field(line, "\"pot\":") + turn + (strstr(line, "remove-smarter") != NULL), choice = 0, most = -1;
        for (at = strchr(line, '['); *at != ']';) {
            int p = (int)strtol(at + 1, &at, 10), weight = 3 * grudge[p] + p * lean % 5;
            if (p != me && weight > most) choice = p, most = weight;
        }
        printf("{\"vote\": %d}\n", choice);
        fflush(stdout);
    }
}
