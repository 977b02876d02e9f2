// Reads tokens, their mask and their types from standard input, and writes
// MiniLM's vector for each token.

#include "model.h"

#include <stdint.h>
#include <stdio.h>

static _Alignas(64) int64_t tokens[FORWARD_INPUT0_ELEMENTS];
static _Alignas(64) int64_t mask[FORWARD_INPUT1_ELEMENTS];
static _Alignas(64) int64_t types[FORWARD_INPUT2_ELEMENTS];
static _Alignas(64) float vectors[FORWARD_RESULT0_ELEMENTS];
static _Alignas(
    FORWARD_WORKSPACE_ALIGNMENT) char workspace[FORWARD_WORKSPACE_BYTES];

int main(void) {
  if (fread(tokens, sizeof tokens, 1, stdin) != 1 ||
      fread(mask, sizeof mask, 1, stdin) != 1 ||
      fread(types, sizeof types, 1, stdin) != 1)
    return 1;
  forward_run(tokens, mask, types, vectors, workspace);
  return fwrite(vectors, sizeof vectors, 1, stdout) != 1;
}
