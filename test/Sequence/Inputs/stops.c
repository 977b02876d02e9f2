// Its arguments are pairs: the name of a function, and a number to call it
// with.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  for (int i = 1; i + 1 < argc; i += 2) {
    void (*function)(intptr_t) = dlsym(dlopen(NULL, RTLD_NOW), argv[i]);
    function(atoll(argv[i + 1]));
  }
  puts("no stop");
}
