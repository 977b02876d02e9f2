// The same program on this machine, to compare with.

#include "board.h"

#include <stdio.h>

void print(const char *text) { fputs(text, stdout); }
void printNumber(int number) { printf(" %d", number); }
