// Usage: tapes COUNT REPEATS. For a doubling array and each function of
// tapes.mlir, prints its name and the least processor time of a call, in
// nanoseconds. Short calls are timed many at once.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

uint64_t flat(int64_t), chunked(int64_t);

__attribute__((noinline)) static uint64_t doubling(int64_t count) {
  int64_t size = 0, room = 1;
  uint64_t *values = malloc(sizeof *values), x = 1, all = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (size == room)
      values = realloc(values, (room *= 2) * sizeof *values);
    values[size++] = x;
    x = x * 3 ^ i;
  }
  while (size)
    all = all * 3 ^ values[--size];
  free(values);
  return all;
}

static int measure(const char *name, uint64_t (*volatile function)(int64_t),
                   int64_t count, int repeats) {
  uint64_t wanted = doubling(count);
  int64_t least = INT64_MAX, calls = 1 + 2000000 / count;
  while (repeats--) {
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (int64_t call = 0; call < calls; ++call)
      if (function(count) != wanted)
        return fprintf(stderr, "%s gives a wrong result\n", name), 1;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    int64_t taken =
        (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    least = taken < least ? taken : least;
  }
  printf("%s %lld\n", name, (long long)(least / calls));
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int64_t count = atoll(argv[1]);
  int repeats = atoi(argv[2]);
  return measure("doubling", doubling, count, repeats) ||
         measure("flat", flat, count, repeats) ||
         measure("chunked", chunked, count, repeats);
}
