// Runs a network on made-up int8 inputs, and prints its scores.

#include "board.h"
#include "network.h"

static _Alignas(
    FORWARD_WORKSPACE_ALIGNMENT) int8_t workspace[FORWARD_WORKSPACE_BYTES];

int main(void) {
  int8_t *input = workspace + FORWARD_INPUT0_OFFSET;
  const int8_t *scores = workspace + FORWARD_RESULT0_OFFSET;
  uint32_t seed = 1;
  for (int call = 0; call < 3; ++call) {
    for (int i = 0; i < FORWARD_INPUT0_ELEMENTS; ++i) {
      seed = seed * 1664525 + 1013904223;
      input[i] = (int8_t)((int8_t)(seed >> 24) >> call);
    }
    forward_run(workspace);
    print("scores");
    for (int i = 0; i < FORWARD_RESULT0_ELEMENTS; ++i)
      printNumber(scores[i]);
    print("\n");
  }
  return 0;
}
