// Counts what a program takes from the heap. The linker's --wrap sends its
// calls here, so the code that is counted is the very code that is timed.

#include <stdint.h>
#include <stdlib.h>

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t bytes);
void *__real_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *address);

int64_t heapIsCounting, heapAllocations, heapLiveBytes, heapPeakBytes;

static struct Block {
  void *address;
  size_t bytes;
} *live;
static size_t liveCount;

static void *record(void *address, size_t bytes) {
  if (!heapIsCounting)
    return address;
  live = realloc(live, (liveCount + 1) * sizeof *live);
  if (!live)
    abort();
  live[liveCount++] = (struct Block){address, bytes};
  ++heapAllocations;
  heapLiveBytes += bytes;
  if (heapLiveBytes > heapPeakBytes)
    heapPeakBytes = heapLiveBytes;
  return address;
}

void *__wrap_malloc(size_t bytes) {
  return record(__real_malloc(bytes), bytes);
}

void *__wrap_calloc(size_t count, size_t bytes) {
  return record(__real_calloc(count, bytes), count * bytes);
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return record(__real_aligned_alloc(alignment, bytes), bytes);
}

void __wrap_free(void *address) {
  for (size_t i = liveCount; i--;) {
    if (live[i].address == address) {
      heapLiveBytes -= live[i].bytes;
      live[i] = live[--liveCount];
      break;
    }
  }
  __real_free(address);
}
