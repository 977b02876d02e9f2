// An allocator that counts, and that stops at a request which aligned_alloc
// would not take.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t taken, given, moves, moved;

void *take(size_t alignment, size_t bytes) {
  if (alignment != 64 || !bytes || bytes % alignment)
    abort();
  ++taken;
  return aligned_alloc(alignment, bytes);
}

void give(void *block) {
  ++given;
  free(block);
}

void move(void *to, const void *from, size_t bytes) {
  ++moves;
  moved += bytes;
  memcpy(to, from, bytes);
}

int total(void);

int main(void) {
  int result = total();
  printf("result %d, %zu taken, %zu given, %zu moves of %zu bytes\n", result,
         taken, given, moves, moved);
}
