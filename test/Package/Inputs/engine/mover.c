// Moves a word through the reference engine.

#include "berth/Dma.h"

int main(void) {
  char tag;
  int from = 42, to = 0;
  berth_dma_start(&tag, &to, &from, 1, sizeof from, 0, 0);
  berth_dma_wait(&tag);
  return to != from;
}
