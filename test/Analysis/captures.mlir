// A buffer is given to a kernel as `noalias` only if nothing captures it.

// RUN: berth-opt --berth-outline-kernels --debug-only=berth-noalias %s -o /dev/null 2>&1 | FileCheck %s

!m = memref<4x4xi32>
!t = memref<4x4xi32, strided<[1, 4]>>

func.func private @keep(%a: !m, %table: memref<!m>) {
  memref.store %a, %table[] : memref<!m>
  return
}

// CHECK: linalg.fill at viewed: outlined; noalias buffers: 1
// CHECK: linalg.fill at address: not outlined: none of its buffers is known to be apart
// CHECK: linalg.fill at kept: not outlined: none of its buffers is known to be apart
func.func @f(%x: i32, %table: memref<!m>) -> index {
  %a = memref.alloc() : !m
  %view = memref.transpose %a (i, j) -> (j, i) : !m to !t
  linalg.fill ins(%x : i32) outs(%view : !t) loc("viewed")

  %b = memref.alloc() : !m
  %address = memref.extract_aligned_pointer_as_index %b : !m -> index
  linalg.fill ins(%x : i32) outs(%b : !m) loc("address")

  %c = memref.alloc() : !m
  func.call @keep(%c, %table) : (!m, memref<!m>) -> ()
  linalg.fill ins(%x : i32) outs(%c : !m) loc("kept")
  return %address : index
}
