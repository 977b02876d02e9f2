// The program that narrow.mlir runs on a board. Its heap never frees.

#include "board.h"
#include "network.h"

static _Alignas(64) uint8_t heap[40000], workspace[1024];
static size_t used;

void *malloc(size_t bytes) {
  void *block = heap + used;
  used += (bytes + 7) / 8 * 8;
  return used <= sizeof heap ? block : NULL;
}

void free(void *block) { (void)block; }

int main(void) {
  int32_t results[3];
  if (forward_workspace_bytes(3) > sizeof workspace)
    return 1;
  forward_run(3, results, results + 1, results + 2, workspace);
  for (int i = 0; i < 3; ++i)
    printNumber(results[i]);
  print("\n");
  return 0;
}
