// Once the copies are gone, nothing uses the branches that they read from. Those
// are erased with the allocations in them, which other copies had written.

// RUN: %returns 7 %s

!m = memref<4xi32>

memref.global constant @table : !m = dense<[1, 2, 3, 4]>
memref.global @flag : memref<i1> = dense<true>

func.func @main() -> i32 {
  %seven = arith.constant 7 : i32
  %cell = memref.get_global @flag : memref<i1>
  %flag = memref.load %cell[] : memref<i1>
  %no = arith.constant false
  %table = memref.get_global @table : !m
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %unused = scf.if %flag -> !m {
    scf.yield %a : !m
  } else {
    %c = memref.alloc() : !m
    %chosen:2 = scf.if %flag -> (!m, !m) {
      scf.yield %c, %b : !m, !m
    } else {
      %inner = memref.alloc() : !m
      memref.copy %a, %inner : !m to !m
      %either = scf.if %flag -> !m {
        scf.yield %table : !m
      } else {
        scf.yield %b : !m
      }
      scf.yield %inner, %either : !m, !m
    }
    %last = memref.alloc() : !m
    memref.copy %chosen#1, %last : !m to !m
    %swapped:2 = scf.while (%x = %last, %y = %c) : (!m, !m) -> (!m, !m) {
      scf.condition(%no) %y, %x : !m, !m
    } do {
    ^bb0(%x: !m, %y: !m):
      %rows = memref.expand_shape %x [[0, 1]] output_shape [2, 2] : !m into memref<2x2xi32>
      %flat = memref.collapse_shape %rows [[0, 1]] : memref<2x2xi32> into !m
      %new = memref.alloc() : !m
      scf.yield %new, %flat : !m, !m
    }
    scf.yield %swapped#0 : !m
  }
  return %seven : i32
}
