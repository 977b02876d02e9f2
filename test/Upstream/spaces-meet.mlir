// Tensors of two memory spaces meet in a branch and in a loop.

// RUN: %stock_fails 78 %s "error:"
// RUN: berth run %s --check | grep -x 78
// RUN: berth-opt --berth-compile %s | %stock 78

func.func private @choose(%which: i1, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ones = arith.constant dense<1> : tensor<2xi32>
  %room = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<2xi32>
  %near = linalg.fill ins(%x : i32) outs(%room : tensor<2xi32>) -> tensor<2xi32>
  %chosen = scf.if %which -> tensor<2xi32> {
    scf.yield %near : tensor<2xi32>
  } else {
    scf.yield %ones : tensor<2xi32>
  }
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %near) -> tensor<2xi32> {
    %empty = tensor.empty() : tensor<2xi32>
    %sum = linalg.add ins(%chosen, %ones : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %sum : tensor<2xi32>
  }
  %a = tensor.extract %chosen[%c1] : tensor<2xi32>
  %b = tensor.extract %last[%c1] : tensor<2xi32>
  return %a, %b : i32, i32
}

func.func @main() -> i32 {
  %i7 = arith.constant 7 : i32
  %yes = arith.constant true
  %a, %b = call @choose(%yes, %i7) : (i1, i32) -> (i32, i32)
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
