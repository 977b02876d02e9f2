// Usage: appends COUNT REPEATS. For each function of appends.mlir, prints its
// name and the least processor time of a call, in nanoseconds.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int64_t append(intptr_t), stack(intptr_t);

static int measure(const char *name, int64_t (*function)(intptr_t),
                   int64_t count, int repeats) {
  int64_t least = INT64_MAX;
  while (repeats--) {
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    int64_t sum = function(count);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    if (sum != count * (count - 1) / 2)
      return fprintf(stderr, "%s gives a wrong sum\n", name), 1;
    int64_t taken =
        (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    least = taken < least ? taken : least;
  }
  printf("%s %lld\n", name, (long long)least);
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  return measure("append", append, atoll(argv[1]), atoi(argv[2])) ||
         measure("stack", stack, atoll(argv[1]), atoi(argv[2]));
}
