// An engine of a user's: it copies at once, and says what it was asked.

#include "berth/Dma.h"

#include <stdio.h>
#include <string.h>

void berth_dma_start(void *tag, void *to, const void *from, size_t runs,
                     size_t bytes, ptrdiff_t to_step, ptrdiff_t from_step) {
  printf("start %zu x %zu, steps %td and %td\n", runs, bytes, to_step,
         from_step);
  for (ptrdiff_t run = 0; run < (ptrdiff_t)runs; ++run)
    memcpy((char *)to + run * to_step, (const char *)from + run * from_step,
           bytes);
}

void berth_dma_wait(void *tag) { puts("wait"); }
