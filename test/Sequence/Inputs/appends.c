#include "counting.h"

int64_t appends(intptr_t n), versions(intptr_t n);

int main(void) {
  int64_t sum = appends(100000);
  printf("sum %lld, %zu lists, %zu MB, %zu copied, %zu left\n", (long long)sum,
         taken - 100000, takenBytes / 1000000, moved, taken - given);
  forget();
  sum = versions(100);
  printf("sum %lld, %zu lists, %zu copied, %zu left\n", (long long)sum,
         taken - 100, moved, taken - given);
}
