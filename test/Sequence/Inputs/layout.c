// Both sides of the C layout: a caller of public functions, and the external
// functions that one of them calls. Every block comes from `take`, so that the
// last line shows a leak, or a free of what was only borrowed.

#include "counting.h"

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Element;

typedef struct {
  Element *allocated, *aligned;
  intptr_t offset, size, stride;
} Sequence;

void _mlir_ciface_rotate(Sequence *result, Sequence *argument);
void _mlir_ciface_same(Sequence *result, Sequence *argument);
void _mlir_ciface_unset_first(Sequence *result, Sequence *argument);
void _mlir_ciface_through_c(Sequence *result, Sequence *argument);

// Element i has i + 1 rows, and the numbers count up from `next`.
static Sequence make(intptr_t length, float next) {
  Element *table = take(64, 256);
  for (intptr_t i = 0; i < length; ++i) {
    float *data = take(64, 64);
    for (intptr_t j = 0; j < 3 * (i + 1); ++j)
      data[j] = next++;
    table[i] = (Element){data, data, 0, {i + 1, 3}, {3, 1}};
  }
  return (Sequence){table, table, 0, length, 1};
}

static void show(const char *name, const Sequence *s) {
  printf("%s:", name);
  for (Element *e = s->aligned; e < s->aligned + s->size; ++e) {
    if (!e->allocated && !e->aligned) {
      printf(" unset");
      continue;
    }
    if (e->offset || e->sizes[1] != 3 || e->strides[0] != 3 ||
        e->strides[1] != 1)
      abort();
    for (intptr_t j = 0; j < 3 * e->sizes[0]; ++j)
      printf(j ? " %g" : " [%g", e->aligned[j]);
    printf("]");
  }
  puts(".");
}

static void finish(const char *name, Sequence s) {
  show(name, &s);
  for (intptr_t i = 0; i < s.size; ++i)
    if (s.aligned[i].allocated)
      give(s.aligned[i].allocated);
  give(s.allocated);
}

void _mlir_ciface_borrow(Sequence *argument) { show("borrowed", argument); }

void _mlir_ciface_hand_over(Sequence *result) { *result = make(2, 11); }

int main(void) {
  Sequence argument = make(2, 1), empty = make(0, 0), result;
  _mlir_ciface_rotate(&result, &argument);
  finish("rotate", result);
  _mlir_ciface_same(&result, &argument);
  finish("same", result);
  _mlir_ciface_same(&result, &empty);
  finish("same of none", result);
  _mlir_ciface_unset_first(&result, &argument);
  finish("unset_first", result);
  _mlir_ciface_through_c(&result, &argument);
  finish("through_c", result);
  finish("argument", argument);
  finish("empty", empty);
  printf("%td blocks left\n", taken - given);
}
