// Calls one function of header.mlir. It exits with 0 if the results are right.

#include "model.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#if defined(CALL_main)
int main(void) {
  const main_input0_t x[MAIN_INPUT0_DIM0][MAIN_INPUT0_DIM1] = {{1, 2, 3},
                                                               {4, 5, 6}};
  const float wanted[] = {6, 24, 12, 30, 18, 36};
  const int shape[MAIN_RESULT0_RANK] = MAIN_RESULT0_SHAPE;
  assert(shape[0] == 3 && shape[1] == 2 && sizeof wanted == MAIN_RESULT0_BYTES);
  float first = 0;
  unsigned char *workspace =
      aligned_alloc(MAIN_WORKSPACE_ALIGNMENT, MAIN_WORKSPACE_BYTES);
#if !defined(MAIN_INPUT0_OFFSET)
  _Alignas(MAIN_RESULT0_ALIGNMENT) float y[MAIN_RESULT0_ELEMENTS];
  main_run(x[0], 3, 1, y, &first, workspace);
#elif defined(MAIN_WORKSPACE_IS_STATIC)
  memcpy(main_workspace + MAIN_INPUT0_OFFSET, x, sizeof x);
  main_run(3, 1, &first);
  const void *y = main_workspace + MAIN_RESULT0_OFFSET;
#else
  memcpy(workspace + MAIN_INPUT0_OFFSET, x, sizeof x);
  main_run(3, 1, &first, workspace);
  const void *y = workspace + MAIN_RESULT0_OFFSET;
#endif
  assert(first == 1 && !memcmp(y, wanted, sizeof wanted));
  free(workspace);
}
#elif defined(CALL_dynamic)
int main(void) {
  const int32_t x[] = {1, 2, 3};
  _Alignas(DYNAMIC_RESULT0_ALIGNMENT) int32_t y[3];
  assert(dynamic_workspace_bytes(3) == 64 &&
         dynamic_workspace_bytes(1000) == 4032);
  void *workspace =
      aligned_alloc(DYNAMIC_WORKSPACE_ALIGNMENT, dynamic_workspace_bytes(3));
  dynamic_run(x, 3, y, 3, workspace);
  assert(y[0] == 9 && y[1] == 4 && y[2] == 1);
  free(workspace);
}
#elif defined(CALL_donated)
int main(void) {
  int32_t x[] = {1, 2, 3}, *y = NULL;
  size_t length = 0;
  donated_run(x, 3, 1, -7, &y, &length, NULL);
  assert(y == x && length == 3 && x[1] == -7);
}
#elif defined(CALL_staged)
int main(void) {
  _Static_assert(
      STAGED_WORKSPACE_1_BYTES > 0 && STAGED_WORKSPACE_1_BYTES <= 256, "");
  int32_t a[STAGED_INPUT0_ELEMENTS];
  for (int i = 0; i < STAGED_INPUT0_ELEMENTS; ++i)
    a[i] = i;
  staged_run(a, NULL);
  for (int i = 0; i < STAGED_INPUT0_ELEMENTS; ++i)
    assert(a[i] == 2 * i);
}
#endif
