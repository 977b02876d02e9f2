// With offsets a copy counts elements, and without them bytes. It writes no more
// than it is asked to. The result has the elements of %to as its digits.

// RUN: %returns 4561230 %s

!from = memref<2x3xi32>
!to = memref<7xi32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %ten = arith.constant 10 : i32
  %no_elements = arith.constant 0 : i64
  %three_elements = arith.constant 3 : i64
  %twelve_bytes = arith.constant 12 : i64
  %from = "krnl.global"() <{name = "from", shape = [2, 3], value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> !from
  %to = memref.alloc() : !to
  linalg.fill ins(%zero : i32) outs(%to : !to)
  // 1230000, then 1231230, then 4561230.
  "krnl.memcpy"(%to, %from, %twelve_bytes) : (!to, !from, i64) -> ()
  "krnl.memcpy"(%to, %to, %three_elements, %c3, %c0) : (!to, !to, i64, index, index) -> ()
  affine.for %i = 0 to 3 {
    %count = arith.index_cast %c1 : index to i64
    %second_row = affine.apply affine_map<(i) -> (i + 3)>(%i)
    "krnl.memcpy"(%to, %from, %count, %i, %second_row) : (!to, !from, i64, index, index) -> ()
  }
  "krnl.memcpy"(%to, %from, %no_elements, %c6, %c0) : (!to, !from, i64, index, index) -> ()
  %result = affine.for %i = 0 to 7 iter_args(%so_far = %zero) -> i32 {
    %digit = affine.load %to[%i] : !to
    %shifted = arith.muli %so_far, %ten : i32
    %more = arith.addi %shifted, %digit : i32
    affine.yield %more : i32
  }
  return %result : i32
}
