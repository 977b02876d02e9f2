// Calls each function that is named with a vector of 1,024 fives and a 0, and
// says what that cost in vectors.

#include "counting.h"

#include <dlfcn.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, size, stride;
} Vector;

static Vector fives(void) {
  int32_t *data = take(64, largeBytes);
  for (int i = 0; i < 1024; ++i)
    data[i] = 5;
  return (Vector){data, data, 0, 1024, 1};
}

void _mlir_ciface_external(Vector *result) { *result = fives(); }

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) {
    char name[64];
    snprintf(name, sizeof name, "_mlir_ciface_%s", argv[i]);
    int (*function)(Vector *, intptr_t) = dlsym(dlopen(NULL, RTLD_NOW), name);
    Vector argument = fives();
    forget();
    int result = function(&argument, 0);
    printf("%s: gives %d, copies %zu, allocates %zu\n", argv[i], result,
           moved / largeBytes, takenLarge);
    if (taken != given || argument.aligned[0] != 5)
      return 1;
    free(argument.allocated);
  }
}
