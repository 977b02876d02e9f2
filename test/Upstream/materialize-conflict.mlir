// The destinations are an argument of a public function, a constant, and a memref
// whose old value is read later.

// RUN: %stock_fails 52737 %s "error:"
// RUN: %returns 52737 %s

func.func @step(%x: tensor<i32>, %out: tensor<i32>) -> tensor<i32> {
  %sum = linalg.add ins(%x, %out : tensor<i32>, tensor<i32>) outs(%out : tensor<i32>) -> tensor<i32>
  %r = bufferization.materialize_in_destination %sum in %out : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

func.func @main() -> i32 {
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %three = arith.constant dense<3> : tensor<i32>
  %seven = arith.constant dense<7> : tensor<i32>
  %two = tensor.splat %i2 : tensor<i32>
  %sum = call @step(%three, %two) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %a = tensor.extract %sum[] : tensor<i32>
  %b = tensor.extract %two[] : tensor<i32>
  %in_constant = bufferization.materialize_in_destination %seven in %three : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %c = tensor.extract %in_constant[] : tensor<i32>
  %m = memref.alloc() : memref<i32>
  memref.store %i3, %m[] : memref<i32>
  %old = bufferization.to_tensor %m restrict writable : memref<i32> to tensor<i32>
  %new = bufferization.materialize_in_destination %seven in %old : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %d = tensor.extract %old[] : tensor<i32>
  %e = memref.load %m[] : memref<i32>
  %digits = vector.from_elements %a, %b, %c, %d, %e : vector<5xi32>
  %places = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
  %terms = arith.muli %digits, %places : vector<5xi32>
  %number = vector.reduction <add>, %terms : vector<5xi32> into i32
  return %number : i32
}
