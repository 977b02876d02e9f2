// All that a Cortex-M needs to run the program: there is no C library, and no
// heap. It prints and exits through semihosting.

#include "board.h"
#include "network.h"

enum { WriteText = 0x04, Exit = 0x18, Done = 0x20026, Failed = 0x20024 };
enum { Paint = 0xA5, OwnStackBytes = 192 };

// It lies at the start of RAM, so that an overflow faults.
__attribute__((section(".stack"), aligned(8))) static volatile uint8_t
    stack[(FORWARD_STACK_BYTES + OwnStackBytes + 7) / 8 * 8];

extern uint8_t dataImage[], dataStart[], dataEnd[], bssEnd[];
int main(void);

static void askHost(uintptr_t request, uintptr_t argument) {
  register uintptr_t r0 __asm__("r0") = request;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) { askHost(WriteText, (uintptr_t)text); }

void printNumber(int number) {
  char text[16];
  char *first = text + sizeof text;
  *--first = 0;
  unsigned rest = number < 0 ? -(unsigned)number : (unsigned)number;
  do
    *--first = (char)('0' + rest % 10);
  while (rest /= 10);
  if (number < 0)
    *--first = '-';
  *--first = ' ';
  print(first);
}

// The compiler calls these for copies and fills. A C library has faster ones.

void __aeabi_memcpy(void *to, const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
}

void __aeabi_memset(void *to, size_t bytes, int value) {
  for (size_t i = 0; i < bytes; ++i)
    ((uint8_t *)to)[i] = (uint8_t)value;
}

void __aeabi_memclr(void *to, size_t bytes) { __aeabi_memset(to, bytes, 0); }

#define ALIGNED_FORMS(name)                                                    \
  __typeof__(name) name##4 __attribute__((alias(#name)));                      \
  __typeof__(name) name##8 __attribute__((alias(#name)))
ALIGNED_FORMS(__aeabi_memcpy);
ALIGNED_FORMS(__aeabi_memset);
ALIGNED_FORMS(__aeabi_memclr);

static void fault(void) { askHost(Exit, Failed); }

void reset(void) {
  volatile uint32_t *coprocessorAccess = (volatile uint32_t *)0xE000ED88;
  *coprocessorAccess |= 0xF << 20;
  __asm__ volatile("dsb\n isb");
  __aeabi_memcpy(dataStart, dataImage, dataEnd - dataStart);
  __aeabi_memclr(dataEnd, bssEnd - dataEnd);
  for (size_t i = 0; i + OwnStackBytes / 2 < sizeof stack; ++i)
    stack[i] = Paint;

  int status = main();

  size_t unused = 0;
  while (stack[unused] == Paint)
    ++unused;
  print("bytes of RAM:");
  printNumber(bssEnd - stack);
  print("\nbytes of stack, and how many were used:");
  printNumber(sizeof stack);
  printNumber(sizeof stack - unused);
  print("\n");
  askHost(Exit, status == 0 && unused > 0 ? Done : Failed);
}

__attribute__((section(".vectors"), used)) static const struct {
  volatile void *stackTop;
  void (*handlers[3])(void);
} vectors = {stack + sizeof stack, {reset, fault, fault}};
