// An allocator and a copy function that count. What has 4,096 bytes or more is
// large, which tells an element from a header or a short list.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { largeBytes = 4096 };

static size_t taken, takenLarge, takenBytes, given, moved;

void *take(size_t alignment, size_t bytes) {
  if (!bytes || bytes % alignment)
    abort();
  ++taken;
  takenLarge += bytes >= largeBytes;
  takenBytes += bytes;
  return aligned_alloc(alignment, bytes);
}

void give(void *block) {
  ++given;
  free(block);
}

void move(void *to, const void *from, size_t bytes) {
  moved += bytes;
  memcpy(to, from, bytes);
}

static void forget(void) {
  taken = takenLarge = takenBytes = given = moved = 0;
}
