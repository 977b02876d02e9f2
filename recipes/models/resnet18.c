// Reads an image from standard input, and writes ResNet-18's logits.

#include "model.h"

#include <stdio.h>

static _Alignas(64) float image[FORWARD_INPUT0_ELEMENTS];
static _Alignas(64) float logits[FORWARD_RESULT0_ELEMENTS];
static _Alignas(
    FORWARD_WORKSPACE_ALIGNMENT) char workspace[FORWARD_WORKSPACE_BYTES];

int main(void) {
  if (fread(image, sizeof image, 1, stdin) != 1)
    return 1;
  forward_run(image, logits, workspace);
  return fwrite(logits, sizeof logits, 1, stdout) != 1;
}
