// A symbol stays text in the header, and its C names are identifiers.

// RUN: berth compile %s --emit obj -o %t.o --header %t.h
// RUN: echo '#include <stdio.h>' > %t.c
// RUN: echo 'int main(void) { int32_t r; berth_1a_b_____script__b_________run(&r, 0);' >> %t.c
// RUN: echo 'return printf("%%s%%d\n", BERTH_1A_B_____SCRIPT__B_________NAME, r) < 0; }' >> %t.c
// RUN: clang -std=c11 -Wall -Werror -include %t.h %t.c %t.o -o %t && %t | FileCheck %s

// CHECK:      {{^}}1a"b*/ </script><b>??/\{{$}}
// CHECK-NEXT: é7
func.func @"1a\"b*/ </script><b>??/\\\0A\C3\A9"() -> i32 {
  %seven = arith.constant 7 : i32
  return %seven : i32
}
