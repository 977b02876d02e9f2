// A window of two elements slides over the Fibonacci numbers until one exceeds
// 1,000. Nothing bounds the loop, but it erases as much as it inserts, so the
// sequence has a pool with room for a few elements of 128 + 4,096 bytes.

// RUN: %returns 1597 %s
// RUN: %allocates 1 %s --json %t.json
// RUN: %plan '3 * 4224 < sequence.bytes < 10 * 4224' < %t.json

// On the heap, the check finds the elements that are not released.
// RUN: berth compile -O0 %s | grep -v "call @berth.seq.release_box" | \
// RUN:   %exits 1 berth run - --check 2>&1 | grep "error: the program leaves .* bytes allocated"

!t = tensor<1024xi32>
!s = !berth.seq<!t>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %limit = arith.constant 1000 : i32
  %ones = tensor.splat %one : !t
  %first = berth.seq.construct %ones, %ones : (!t, !t) -> !s
  %end:2 = scf.while (%s = %first) : (!s) -> (!s, i32) {
    %newest = berth.seq.at %s[%c1] : !s -> !t
    %number = tensor.extract %newest[%c1] : !t
    %is_small = arith.cmpi sle, %number, %limit : i32
    scf.condition(%is_small) %s, %number : !s, i32
  } do {
  ^bb0(%s: !s, %number: i32):
    %a = berth.seq.at %s[%c0] : !s -> !t
    %b = berth.seq.at %s[%c1] : !s -> !t
    %empty = tensor.empty() : !t
    %sum = linalg.add ins(%a, %b : !t, !t) outs(%empty : !t) -> !t
    %more = berth.seq.insert %sum into %s : !t into !s
    %next = berth.seq.erase %more[%c0] : !s
    scf.yield %next : !s
  }
  return %end#1 : i32
}
