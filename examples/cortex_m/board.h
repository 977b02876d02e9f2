// What the program needs of the machine that it runs on.

#ifndef BOARD_H
#define BOARD_H

void print(const char *text);
/// With a space before it.
void printNumber(int number);

#endif // BOARD_H
