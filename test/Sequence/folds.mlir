// Each fold, and what must not fold. A `berth.seq` op that no line expects fails
// the test.

// RUN: berth-opt %s --canonicalize | FileCheck %s --implicit-check-not=' berth.seq.'

!t = tensor<2xf32>
!m = memref<2xf32>
!s = !berth.seq<!t>
!r = !berth.slots<!t>
!any = !berth.seq<tensor<?xf32>>

// CHECK-LABEL: @construct_of_all_elements
// CHECK: %[[SPLIT:.*]] = berth.seq.split
// CHECK: %[[FIRST:.*]] = berth.seq.at
// CHECK: %[[SECOND:.*]] = berth.seq.at
// CHECK: %[[SWAPPED:.*]] = berth.seq.construct %[[SECOND]], %[[FIRST]] :
// CHECK: %[[PART:.*]] = berth.seq.construct %[[FIRST]] :
// CHECK: return %[[SPLIT]], %[[SWAPPED]], %[[PART]] :
func.func @construct_of_all_elements(%x: tensor<2x2xf32>) -> (!s, !s, !s) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = berth.seq.split %x axis 0 squeeze : (tensor<2x2xf32>) -> !s
  %a = berth.seq.at %s[%c0] : !s -> !t
  %b = berth.seq.at %s[%c1] : !s -> !t
  %same = berth.seq.construct %a, %b : (!t, !t) -> !s
  %swapped = berth.seq.construct %b, %a : (!t, !t) -> !s
  %part = berth.seq.construct %a : (!t) -> !s
  return %same, %swapped, %part : !s, !s, !s
}

// CHECK-LABEL: @insert_at_the_length
// CHECK: berth.seq.insert %arg1 into %arg0 :
// CHECK: %[[NONE:.*]] = berth.seq.empty
// CHECK: berth.seq.insert %arg1 into %[[NONE]] :
func.func @insert_at_the_length(%s: !s, %x: !t) -> (!s, !s) {
  %c0 = arith.constant 0 : index
  %n = berth.seq.length %s : !s
  %more = berth.seq.insert %x into %s[%n] : !t into !s
  %none = berth.seq.empty : !s
  %one = berth.seq.insert %x into %none[%c0] : !t into !s
  return %more, %one : !s, !s
}

// CHECK-LABEL: @insert_of_what_was_erased
// CHECK: %[[ROWS:.*]] = berth.seq.split
// CHECK: return %[[ROWS]] :
func.func @insert_of_what_was_erased(%matrix: tensor<2x2xf32>) -> !s {
  %last = arith.constant -1 : index
  %s = berth.seq.split %matrix axis 0 squeeze : (tensor<2x2xf32>) -> !s
  %x = berth.seq.at %s[%last] : !s -> !t
  %fewer = berth.seq.erase %s : !s
  %again = berth.seq.insert %x into %fewer : !t into !s
  return %again : !s
}

// This erase stays, since it stops on an empty sequence. After a fold it would not
// be the last use, and would copy the list.
// CHECK-LABEL: @insert_after_an_erase_that_may_stop
// CHECK: berth.seq.at
// CHECK: berth.seq.erase
// CHECK: %[[AGAIN:.*]] = berth.seq.insert
// CHECK: return %[[AGAIN]] :
func.func @insert_after_an_erase_that_may_stop(%s: !s) -> !s {
  %last = arith.constant -1 : index
  %x = berth.seq.at %s[%last] : !s -> !t
  %fewer = berth.seq.erase %s : !s
  %again = berth.seq.insert %x into %fewer : !t into !s
  return %again : !s
}

// CHECK-LABEL: @erase_at_the_end
// CHECK: berth.seq.erase %arg0 :
// CHECK: %[[TWO:.*]] = berth.seq.construct
// CHECK: berth.seq.erase %[[TWO]] :
func.func @erase_at_the_end(%s: !s, %x: !t) -> (!s, !s) {
  %c1 = arith.constant 1 : index
  %last = arith.constant -1 : index
  %fewer = berth.seq.erase %s[%last] : !s
  %two = berth.seq.construct %x, %x : (!t, !t) -> !s
  %one = berth.seq.erase %two[%c1] : !s
  return %fewer, %one : !s, !s
}

// CHECK-LABEL: @erase_of_what_was_appended
// CHECK: return %arg0 :
func.func @erase_of_what_was_appended(%s: !s, %x: !t) -> !s {
  %more = berth.seq.insert %x into %s : !t into !s
  %again = berth.seq.erase %more : !s
  return %again : !s
}

// CHECK-LABEL: @erase_after_an_append_that_is_used
// CHECK: %[[MORE:.*]] = berth.seq.insert
// CHECK: %[[AGAIN:.*]] = berth.seq.erase
// CHECK: return %[[MORE]], %[[AGAIN]] :
func.func @erase_after_an_append_that_is_used(%s: !s, %x: !t) -> (!s, !s) {
  %more = berth.seq.insert %x into %s : !t into !s
  %again = berth.seq.erase %more : !s
  return %more, %again : !s, !s
}

// An insert at -1 goes before the last element, so that is not what is erased.
// CHECK-LABEL: @erase_of_another
// CHECK: %[[MORE:.*]] = berth.seq.insert %arg1 into %arg0[%c-1]
// CHECK: berth.seq.erase %[[MORE]] :
func.func @erase_of_another(%s: !s, %x: !t) -> !s {
  %last = arith.constant -1 : index
  %more = berth.seq.insert %x into %s[%last] : !t into !s
  %other = berth.seq.erase %more : !s
  return %other : !s
}

// [a, b] becomes [a, c, b], and then [c, b].
// CHECK-LABEL: @known_elements
// CHECK: return %arg2, %arg1, %c2 :
func.func @known_elements(%a: !t, %b: !t, %c: !t) -> (!t, !t, index) {
  %c0 = arith.constant 0 : index
  %last = arith.constant -1 : index
  %ab = berth.seq.construct %a, %b : (!t, !t) -> !s
  %acb = berth.seq.insert %c into %ab[%last] : !t into !s
  %cb = berth.seq.erase %acb[%c0] : !s
  %x = berth.seq.at %cb[%c0] : !s -> !t
  %y = berth.seq.at %cb[%last] : !s -> !t
  %n = berth.seq.length %cb : !s
  return %x, %y, %n : !t, !t, index
}

// Of an unknown sequence, only what was appended is known.
// CHECK-LABEL: @appended_elements
// CHECK: berth.seq.insert
// CHECK: %[[FIRST:.*]] = berth.seq.at %{{.*}}[%c0]
// CHECK: return %arg1, %[[FIRST]] :
func.func @appended_elements(%s: !s, %a: !t) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %last = arith.constant -1 : index
  %more = berth.seq.insert %a into %s : !t into !s
  %x = berth.seq.at %more[%last] : !s -> !t
  %y = berth.seq.at %more[%c0] : !s -> !t
  return %x, %y : !t, !t
}

// The splits stay, since they check their sizes.
// CHECK-LABEL: @known_lengths
// CHECK-COUNT-2: berth.seq.split
// CHECK: berth.seq.slots
// CHECK: return %c0, %c3, %c4, %arg2 :
func.func @known_lengths(%x: tensor<5xf32>, %sizes: tensor<4xi64>, %n: index) -> (index, index, index, index) {
  %c2 = arith.constant 2 : index
  %none = berth.seq.empty : !s
  %pairs = berth.seq.split %x by %c2 axis 0 : (tensor<5xf32>, index) -> !any
  %listed = berth.seq.split %x by %sizes axis 0 : (tensor<5xf32>, tensor<4xi64>) -> !any
  %slots = berth.seq.slots %n : !r
  %0 = berth.seq.length %none : !s
  %1 = berth.seq.length %pairs : !any
  %2 = berth.seq.length %listed : !any
  %3 = berth.seq.length %slots : !r
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @concat_of_one
// CHECK: return %arg0 :
func.func @concat_of_one(%x: !t) -> !t {
  %one = berth.seq.construct %x : (!t) -> !s
  %y = berth.seq.concat %one axis 0 : !s -> !t
  return %y : !t
}

// Along another axis, it is a transpose.
// CHECK-LABEL: @concat_of_a_split
// CHECK: berth.seq.split
// CHECK: %[[TRANSPOSED:.*]] = berth.seq.concat %{{.*}} axis 1 stack
// CHECK: return %arg0, %[[TRANSPOSED]] :
func.func @concat_of_a_split(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %rows = berth.seq.split %x axis 0 squeeze : (tensor<2x2xf32>) -> !s
  %same = berth.seq.concat %rows axis -2 stack : !s -> tensor<2x2xf32>
  %transposed = berth.seq.concat %rows axis 1 stack : !s -> tensor<2x2xf32>
  return %same, %transposed : tensor<2x2xf32>, tensor<2x2xf32>
}

// With no pieces the result is 0x0, whatever the source's other size.
// CHECK-LABEL: @concat_of_a_split_that_may_be_empty
// CHECK: berth.seq.split
// CHECK: %[[JOINED:.*]] = berth.seq.concat
// CHECK: return %[[JOINED]] :
func.func @concat_of_a_split_that_may_be_empty(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %rows = berth.seq.split %x axis 0 squeeze : (tensor<?x?xf32>) -> !any
  %y = berth.seq.concat %rows axis 0 stack : !any -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// CHECK-LABEL: @split_of_a_stack
// CHECK: berth.seq.concat
// CHECK: %[[COLUMNS:.*]] = berth.seq.split %{{.*}} axis 1 squeeze
// CHECK: return %arg0, %[[COLUMNS]] :
func.func @split_of_a_stack(%s: !any) -> (!any, !any) {
  %stack = berth.seq.concat %s axis 0 stack : !any -> tensor<?x?xf32>
  %rows = berth.seq.split %stack axis 0 squeeze : (tensor<?x?xf32>) -> !any
  %columns = berth.seq.split %stack axis 1 squeeze : (tensor<?x?xf32>) -> !any
  return %rows, %columns : !any, !any
}

// A memref may be written after its insert, and a result is a buffer of its own.
// CHECK-LABEL: @memrefs_stay
// CHECK: berth.seq.empty
// CHECK: berth.seq.insert
// CHECK: %[[READ:.*]] = berth.seq.at
// CHECK: %[[JOINED:.*]] = berth.seq.concat
// CHECK: return %[[READ]], %[[JOINED]] :
func.func @memrefs_stay(%m: !m) -> (!m, !m) {
  %c0 = arith.constant 0 : index
  %none = berth.seq.empty : !s
  %one = berth.seq.insert %m into %none : !m into !s
  %read = berth.seq.at %one[%c0] : !s -> !m
  %joined = berth.seq.concat %one axis 0 : !s -> !m
  return %read, %joined : !m, !m
}

// CHECK-LABEL: @slots_stay
// CHECK: berth.seq.insert
// CHECK: berth.seq.store
// CHECK: %[[READ:.*]] = berth.seq.at
// CHECK: berth.seq.unset
// CHECK: return %[[READ]] :
func.func @slots_stay(%r: !r, %a: !t, %b: !t, %p: index) -> !t {
  %last = arith.constant -1 : index
  %more = berth.seq.insert %a into %r : !t into !r
  berth.seq.store %b into %more[%p] : !t into !r
  %x = berth.seq.at %more[%last] : !r -> !t
  berth.seq.unset %more[%p] : !r
  return %x : !t
}

// Each of these may stop the program, though nothing uses its result.
// CHECK-LABEL: @stops_stay
// CHECK: berth.seq.at
// CHECK: berth.seq.erase
// CHECK-COUNT-2: berth.seq.insert
// CHECK: berth.seq.construct
// CHECK: berth.seq.concat
// CHECK: berth.seq.split
// CHECK: berth.seq.slots
func.func @stops_stay(%s: !s, %any: !any, %x: !t, %open: tensor<?xf32>, %p: index) {
  %0 = berth.seq.at %s[%p] : !s -> !t
  %1 = berth.seq.erase %s : !s
  %2 = berth.seq.insert %x into %s[%p] : !t into !s
  %3 = berth.seq.insert %open into %s : tensor<?xf32> into !s
  %4 = berth.seq.construct %open : (tensor<?xf32>) -> !s
  %5 = berth.seq.concat %any axis 0 stack : !any -> tensor<?x?xf32>
  %6 = berth.seq.split %x by %p axis 0 : (!t, index) -> !any
  %7 = berth.seq.slots %p : !r
  return
}

// CHECK-LABEL: @a_read_out_of_range_stays
// CHECK: berth.seq.construct
// CHECK: berth.seq.at
func.func @a_read_out_of_range_stays(%x: !t) {
  %c1 = arith.constant 1 : index
  %one = berth.seq.construct %x : (!t) -> !s
  %y = berth.seq.at %one[%c1] : !s -> !t
  return
}

// CHECK-LABEL: @what_cannot_stop_is_erased
// CHECK-NEXT: return
func.func @what_cannot_stop_is_erased(%s: !s, %x: !t) {
  %c1 = arith.constant 1 : index
  %0 = berth.seq.insert %x into %s : !t into !s
  %1 = berth.seq.concat %s axis 0 : !s -> tensor<?xf32>
  %2 = berth.seq.split %x axis 0 : (!t) -> !any
  %3 = berth.seq.at %2[%c1] : !any -> tensor<?xf32>
  %4 = berth.seq.slots %c1 : !r
  return
}
