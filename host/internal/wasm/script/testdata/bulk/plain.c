// What a plain C bot does. A line of stdin has a job and its size. The numbers are those of the scripts beside this.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 1 << 15 };
static double numbers[MOST], out[MOST];

static int compare(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

static void quicksort(double *a, int n) {
  if (n < 2) return;
  double pivot = a[n / 2];
  int i = 0;
  for (int j = n - 1;; i++, j--) {
    while (a[i] < pivot) i++;
    while (a[j] > pivot) j--;
    if (i >= j) break;
    double kept = a[i];
    a[i] = a[j], a[j] = kept;
  }
  quicksort(a, i);
  quicksort(a + i, n - i);
}

int main(void) {
  for (long long i = 0, x = 1; i < MOST; i++) numbers[i] = x = x * 75 % 65537;
  char line[32], job[16];
  for (int n; fgets(line, sizeof line, stdin) && sscanf(line, "%15s %d", job, &n) == 2;) {
    if (!strcmp(job, "multiply")) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
          double sum = 0;
          for (int k = 0; k < n; k++) sum += numbers[i * n + k] * numbers[k * n + j];
          out[i * n + j] = sum;
        }
    } else {
      memcpy(out, numbers, n * sizeof *out);
      if (!strcmp(job, "qsort")) qsort(out, n, sizeof *out, compare);
      if (!strcmp(job, "quicksort")) quicksort(out, n);
    }
    printf("%lld\n", (long long)out[n / 2]);
    fflush(stdout);
  }
}
