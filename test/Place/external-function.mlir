// An external function borrows its arguments for the call, and hands over what
// it returns. So the two lent buffers share, and the result is freed once.

// RUN: berth compile -O1 %s -o %t --json - | %plan 'share(a, b)'
// RUN: FileCheck %s < %t
// RUN: berth verify %t

// CHECK:      %[[GIVEN:.*]] = call @give()
// CHECK-NEXT: call @borrow(%[[GIVEN]])
// CHECK-NEXT: memref.dealloc %[[GIVEN]]
// CHECK-NOT:  memref.dealloc %[[GIVEN]]

func.func private @borrow(memref<16xi32>)
func.func private @give() -> memref<16xi32>

func.func @main() {
  %a = memref.alloc() : memref<16xi32> loc("a")
  %b = memref.alloc() : memref<16xi32> loc("b")
  call @borrow(%a) : (memref<16xi32>) -> ()
  call @borrow(%b) : (memref<16xi32>) -> ()
  %given = call @give() : () -> memref<16xi32>
  call @borrow(%given) : (memref<16xi32>) -> ()
  return
}
