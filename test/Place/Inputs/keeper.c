// An external library that keeps a table which it is given, and lends one out.

#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, size, stride;
} Memref;

static const int32_t *kept;
static int32_t own[64] = {5};

void _mlir_ciface_keep(const Memref *table) { kept = table->aligned; }
int32_t _mlir_ciface_look_up(void) { return kept[0]; }
void _mlir_ciface_lend(Memref *result) {
  *result = (Memref){own, own, 0, 64, 1};
}
void _mlir_ciface_lend_tensor(Memref *result) { _mlir_ciface_lend(result); }

int32_t until_the_free(void), through_callees(void), on_the_stack(void),
    lent(void);

int32_t in_a_branch(_Bool), through_a_table(void), by_ownership_op(void);

int main(void) {
  printf("%d %d %d ", until_the_free(), through_callees(), on_the_stack());
  printf("%d %d %d ", in_a_branch(1), through_a_table(), by_ownership_op());
  printf("%d ", lent());
  printf("%d\n", own[0]);
}
