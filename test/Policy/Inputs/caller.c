// Calls @quadruple with memory of its own: rightly, or in the wrong way named.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  void *allocated, *aligned;
  intptr_t offset, size, stride;
} Vector;

intptr_t quadruple_workspace_size(intptr_t n);
void _mlir_ciface_quadruple(Vector *in, Vector *out, Vector *workspace);

int main(int argc, char **argv) {
  static _Alignas(64) int32_t in[20], out[20];
  static _Alignas(64) char room[256];
  setvbuf(stdout, NULL, _IONBF, 0);
  for (int i = 0; i < 20; ++i)
    in[i] = i + 1;

  intptr_t needed = quadruple_workspace_size(20);
  char *start = room + !strcmp(argv[1], "shifted");
  Vector x = {in, in, 0, 20, 1};
  Vector y = {out, out, 0, 20 - !strcmp(argv[1], "short"), 1};
  Vector workspace = {start, start, 0, needed - !strcmp(argv[1], "small"), 1};
  _mlir_ciface_quadruple(&x, &y, &workspace);
  printf("needs %td, gives %d %d %d\n", needed, out[0], out[1], out[19]);
}
