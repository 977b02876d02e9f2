// Calls one function of stops.mlir. It takes a length, and then the offset of
// each buffer in one block.

#include "model.h"

#include <stdlib.h>

static _Alignas(64) char block[512];

#define AT(number) ((void *)(block + atoi(argv[2 + (number)])))

int main(int argc, char **argv) {
#if defined(CALL_sum)
  size_t n = (size_t)atoi(argv[1]);
  f_run(AT(0), n, AT(1), n, AT(2), n, AT(3), AT(4));
#elif defined(CALL_update)
  int32_t *result = NULL;
  f_run(AT(0), AT(1), AT(2), &result, NULL);
#elif defined(CALL_memrefs)
  f_run(AT(0), AT(1));
#elif defined(CALL_mixed)
  f_run(AT(0), AT(1), AT(2), block + 256);
#elif defined(CALL_more)
  f_run(AT(0), AT(1), AT(2), AT(0), AT(0), AT(0), AT(3), block + 256);
#elif defined(CALL_many)
  f_run(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7), NULL);
#endif
}
