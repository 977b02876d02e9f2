// Calls builtins.mlir on a board, and prints a line for each call: the op, its
// three operands and its result.

#include "board.h"
#include "network.h"

#ifndef ROUNDS
#define ROUNDS 600
#endif

#if defined(__ARM_FP) && !__STDC_HOSTED__
// These are in every C library and libgcc, and the board has neither.
#define BASE_ABI __attribute__((pcs("aapcs")))

BASE_ABI double __aeabi_ul2d(uint64_t x) {
  return (uint32_t)(x >> 32) * 0x1p32 + (uint32_t)x;
}

BASE_ABI float __aeabi_ul2f(uint64_t x) {
  return (float)__aeabi_ul2d(x >> 53 && x & 0x7FF ? (x & ~0x7FFULL) | 0x800
                                                  : x);
}

BASE_ABI float __aeabi_l2f(int64_t x) {
  return x < 0 ? -__aeabi_ul2f(-(uint64_t)x) : __aeabi_ul2f((uint64_t)x);
}

#define ARITHMETIC(letter, type)                                               \
  BASE_ABI type __aeabi_##letter##add(type a, type b) { return a + b; }        \
  BASE_ABI type __aeabi_##letter##sub(type a, type b) { return a - b; }        \
  BASE_ABI type __aeabi_##letter##mul(type a, type b) { return a * b; }        \
  BASE_ABI int __aeabi_##letter##cmpeq(type a, type b) { return a == b; }      \
  BASE_ABI int __aeabi_##letter##cmplt(type a, type b) { return a < b; }       \
  BASE_ABI int __aeabi_##letter##cmple(type a, type b) { return a <= b; }      \
  BASE_ABI int __aeabi_##letter##cmpge(type a, type b) { return a >= b; }      \
  BASE_ABI int __aeabi_##letter##cmpgt(type a, type b) { return a > b; }       \
  BASE_ABI int __aeabi_##letter##cmpun(type a, type b) {                       \
    return __builtin_isunordered(a, b);                                        \
  }
ARITHMETIC(f, float)
ARITHMETIC(d, double)
BASE_ABI double __aeabi_f2d(float x) { return x; }
float rintf(float x) { return __builtin_rintf(x); }
double rint(double x) { return __builtin_rint(x); }

BASE_ABI uint64_t __aeabi_d2ulz(double x) {
  uint32_t high = (uint32_t)(x * 0x1p-32);
  return (uint64_t)high << 32 | (uint32_t)(x - high * 0x1p32);
}
#endif

static uint32_t next(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

/// As a double, or as a float in its upper half, it is often near the edge of a
/// narrower type, halfway between two of its values, 0, infinite or NaN.
static uint64_t operand(void) {
  uint64_t bits = (uint64_t)next() << 32 | next(), sign = bits & 1ULL << 63;
  uint32_t kind = next();
  if (kind & 1)
    bits &= ~0ULL << (next() & 63);
  switch (kind >> 1 & 7) {
  case 0:
    return sign | (uint64_t)(996 + (next() & 63)) << 52 | bits << 12 >> 12;
  case 1:
    return sign | (uint64_t)(880 + (next() & 511)) << 52 | bits << 12 >> 12;
  case 2:
    return sign | (uint64_t)(100 + (next() & 63)) << 55 | bits << 9 >> 9;
  case 3:
    return sign | (kind & 16 ? 0 : (kind & 32 ? 0x7FFULL : 0x7F8ULL) << 52);
  case 4:
    return bits >> (next() & 63);
  case 5:
    return bits | 0x7FFULL << 52;
  default:
    return bits;
  }
}

/// Of the other sign than the product of two doubles or of two floats, and
/// close to it in size.
static uint64_t cancelling(uint64_t a, uint64_t b, int isDouble) {
  union {
    uint64_t bits;
    double whole;
    float halves[2];
  } x = {a}, y = {b};
  if (isDouble)
    x.whole *= -y.whole;
  else
    x.halves[1] *= -y.halves[1];
  return next() & 1 ? x.bits : x.bits - ((uint64_t)(next() & 63) << 52);
}

static void printBits(uint64_t bits) {
  static char text[18] = " ";
  for (int i = 16; i; --i, bits >>= 4)
    text[i] = "0123456789abcdef"[bits & 15];
  print(text);
}

int main(void) {
  static int64_t cell, result;
  for (int round = 0; round < ROUNDS; ++round)
    for (int op = 0; op < 21; ++op) {
      uint64_t a = operand(), b = operand();
      uint64_t c = next() & 1 ? operand() : cancelling(a, b, op == 19);
      forward_run(op, (int64_t)a, (int64_t)b, (int64_t)c, &cell, &result, NULL);
      printNumber(op);
      printBits(a);
      printBits(b);
      printBits(c);
      printBits((uint64_t)result);
      print("\n");
    }
  return 0;
}
