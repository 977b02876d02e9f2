// A caller of public functions with tapes, and the external function that one
// of them calls. Every block comes from `take`, so a leak shows in the count.

#include "../../Sequence/Inputs/counting.h"

typedef struct {
  char *allocated, *aligned;
  intptr_t offset, size, stride;
} Tape;

void _mlir_ciface_squares(Tape *result, intptr_t n);
void _mlir_ciface_squares_free_tape(Tape *tape);
void _mlir_ciface_same(Tape *result, Tape *tape);
void _mlir_ciface_same_free_tape(Tape *tape);
void _mlir_ciface_push(Tape *tape, intptr_t x);
intptr_t _mlir_ciface_pop(Tape *tape);
intptr_t _mlir_ciface_lend(void);
void _mlir_ciface_rows(Tape *result, intptr_t n);
void _mlir_ciface_rows_free_tape(Tape *tape);
intptr_t _mlir_ciface_sum(Tape *tape);

static void show(const char *what, Tape *tape, int pops) {
  printf("%s", what);
  while (pops--)
    printf(" %td", _mlir_ciface_pop(tape));
  printf(": %zu\n", taken - given);
}

void _mlir_ciface_borrow(Tape *tape) { show("borrowed", tape, 1); }

int main(void) {
  Tape first, second;
  _mlir_ciface_squares(&first, 30);
  show("squares", &first, 0);
  show("pop", &first, 2);
  _mlir_ciface_push(&first, 5);
  show("push, and pop", &first, 2);
  _mlir_ciface_same(&second, &first);
  show("same, and pop", &first, 1);
  _mlir_ciface_squares_free_tape(&first);
  show("free the first, and pop", &second, 1);
  _mlir_ciface_same_free_tape(&second);
  show("free the second", NULL, 0);

  _mlir_ciface_squares(&first, 0);
  show("empty", NULL, 0);
  _mlir_ciface_squares_free_tape(&first);
  show("free it", NULL, 0);

  intptr_t top = _mlir_ciface_lend();
  printf("lend %td: %zu\n", top, taken - given);

  _mlir_ciface_rows(&first, 4);
  top = _mlir_ciface_sum(&first);
  intptr_t below = _mlir_ciface_sum(&first);
  _mlir_ciface_rows_free_tape(&first);
  printf("rows, and sum %td %td: %zu\n", top, below, taken - given);
}
