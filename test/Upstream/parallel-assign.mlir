// Each iteration assigns the same 7, the same tensor and the same memref. The sum
// beside them counts the iterations.

// RUN: %stock_fails 76345 %s
// RUN: berth run %s --check | grep -x 76345
// RUN: berth-opt --berth-compile %s | %stock 76345

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %t = tensor.splat %i3[%c2] : tensor<?xi32>
  %m = memref.alloc() : memref<i32>
  memref.store %i4, %m[] : memref<i32>
  %signed = builtin.unrealized_conversion_cast %i5 : i32 to si32
  %a, %b, %u, %n, %most = affine.parallel (%i, %j) = (0, 1) to (2, 7) step (1, 2)
      reduce ("assign", "addi", "assign", "assign", "maxs") -> (i32, i32, tensor<?xi32>, memref<i32>, si32) {
    affine.yield %i7, %i1, %t, %m, %signed : i32, i32, tensor<?xi32>, memref<i32>, si32
  }
  %c = tensor.extract %u[%c1] : tensor<?xi32>
  %d = memref.load %n[] : memref<i32>
  %e = builtin.unrealized_conversion_cast %most : si32 to i32
  %digits = vector.from_elements %a, %b, %c, %d, %e : vector<5xi32>
  %places = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
  %terms = arith.muli %digits, %places : vector<5xi32>
  %number = vector.reduction <add>, %terms : vector<5xi32> into i32
  return %number : i32
}
