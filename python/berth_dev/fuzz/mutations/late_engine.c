// The slowest DMA engine that berth/Dma.h allows: it copies at the wait, and
// never without one. On a real engine, a missing wait is a race that a run
// mostly wins.

#include "berth/Dma.h"

#include <stdlib.h>
#include <string.h>

struct Transfer {
  void *tag;
  char *to;
  const char *from;
  size_t runs, bytes;
  ptrdiff_t toStep, fromStep;
};

static struct Transfer *pending;
static size_t count, room;

void berth_dma_start(void *tag, void *to, const void *from, size_t runs,
                     size_t bytes, ptrdiff_t toStep, ptrdiff_t fromStep) {
  if (count == room) {
    room = 2 * room + 16;
    pending = realloc(pending, room * sizeof(*pending));
    if (!pending)
      abort();
  }
  pending[count++] =
      (struct Transfer){tag, to, from, runs, bytes, toStep, fromStep};
}

void berth_dma_wait(void *tag) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    struct Transfer one = pending[i];
    if (one.tag != tag) {
      pending[kept++] = one;
      continue;
    }
    for (ptrdiff_t run = 0; (size_t)run < one.runs; ++run)
      memmove(one.to + run * one.toStep, one.from + run * one.fromStep,
              one.bytes);
  }
  count = kept;
}
