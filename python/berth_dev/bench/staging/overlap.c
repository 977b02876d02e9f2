// Usage: overlap RANK REPEATS. Times a nest that takes three arrays of 512 x
// 512 floats, or of as many in one dimension. Prints the time that the
// bandwidth gives its transfers, and then the least time of a call in each
// mode, in seconds.
//
// Link with --wrap for berth_dma_start and berth_dma_wait.

#include "berth/Dma.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { Side = 512, Count = Side * Side };
typedef enum {
  Skipping,    // no transfer is made
  Unlimited,   // the engine has no bandwidth set
  Overlapping, // as compiled
  Blocking,    // a wait follows each start
  ModeCount
} Mode;

typedef struct {
  float *allocated, *aligned;
  int64_t offset, sizesAndStrides[4];
} Memref;

void _mlir_ciface_main(Memref *, Memref *, Memref *);
__typeof__(berth_dma_start) __real_berth_dma_start;
__typeof__(berth_dma_wait) __real_berth_dma_wait;

static _Alignas(64) float arrays[3][Count], expected[Count];
static Mode mode;
static double movedBytes, bandwidth;

// One block serves every call, so a call that skips its transfers computes on
// ordinary numbers, not on whatever malloc returns.
void *take_scratchpad(size_t alignment, size_t bytes) {
  static void *block;
  return block ? block : (block = aligned_alloc(alignment, bytes));
}

void leave_scratchpad(void *block) {}

void __wrap_berth_dma_start(void *tag, void *to, const void *from, size_t runs,
                            size_t bytes, ptrdiff_t toStep,
                            ptrdiff_t fromStep) {
  movedBytes += (double)runs * bytes;
  if (mode != Skipping)
    __real_berth_dma_start(tag, to, from, runs, bytes, toStep, fromStep);
  if (mode == Blocking)
    __real_berth_dma_wait(tag);
}

void __wrap_berth_dma_wait(void *tag) {
  if (mode == Unlimited || mode == Overlapping)
    __real_berth_dma_wait(tag);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static double call(int rank, Mode chosen) {
  Memref memrefs[3];
  for (int a = 0; a < 3; ++a) {
    for (int i = 0; i < Count; ++i)
      arrays[a][i] = 1 + (i + 17 * a) % 251 / 251.0f;
    memrefs[a] = rank == 1
                     ? (Memref){arrays[a], arrays[a], 0, {Count, 1}}
                     : (Memref){arrays[a], arrays[a], 0, {Side, Side, Side, 1}};
  }
  mode = chosen;
  movedBytes = 0;
  berth_dma_set_bandwidth(mode == Unlimited ? 0 : bandwidth);
  double start = now();
  _mlir_ciface_main(&memrefs[0], &memrefs[1], &memrefs[2]);
  return now() - start;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  int rank = atoi(argv[1]), repeats = atoi(argv[2]);
  call(rank, Blocking);
  memcpy(expected, arrays[2], sizeof expected);
  if (movedBytes == 0)
    return fprintf(stderr, "error: nothing is staged\n"), 1;

  double least[ModeCount] = {INFINITY, INFINITY, INFINITY, INFINITY};
  for (int repeat = 0; repeat < repeats; ++repeat)
    least[Skipping] = fmin(least[Skipping], call(rank, Skipping));
  double transfers = least[Skipping] / 2;
  bandwidth = movedBytes / transfers;

  // The modes take turns, so that a slow spell of the machine hits them alike.
  for (int repeat = 0; repeat < repeats; ++repeat)
    for (Mode next = 0; next < ModeCount; ++next) {
      least[next] = fmin(least[next], call(rank, next));
      if (next != Skipping && memcmp(expected, arrays[2], sizeof expected))
        return fprintf(stderr, "error: the results differ between calls\n"), 1;
    }
  printf("%.9f", transfers);
  for (Mode next = 0; next < ModeCount; ++next)
    printf(" %.9f", least[next]);
  puts("");
  return 0;
}
