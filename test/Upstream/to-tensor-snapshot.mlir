// A tensor is what its memref held at that moment, unless nothing had been written:
// torch-mlir converts a new memref first and fills it afterwards.

// RUN: %stock_fails 377569 %s
// RUN: %returns 377569 %s

func.func private @snapshot() -> tensor<i32> {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %m = memref.alloc() : memref<i32>
  memref.store %three, %m[] : memref<i32>
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  memref.store %five, %m[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return %t : tensor<i32>
}

func.func private @there_and_back() -> i32 {
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : memref<i32>
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  %same = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  memref.store %seven, %same[] : memref<i32>
  %x = memref.load %m[] : memref<i32>
  return %x : i32
}

func.func private @filled_later(%n: index, %x: i32) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<?xi32>
  %t = bufferization.to_tensor %m : memref<?xi32> to tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %cell = memref.subview %m[%i] [1] [1] : memref<?xi32> to memref<i32, strided<[], offset: ?>>
    memref.store %x, %cell[] : memref<i32, strided<[], offset: ?>>
  }
  memref.dealloc %m : memref<?xi32>
  return %t : tensor<?xi32>
}

func.func @main() -> i32 {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i3 = arith.constant 3 : i32
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %i9 = arith.constant 9 : i32
  %t = call @snapshot() : () -> tensor<i32>
  %a = tensor.extract %t[] : tensor<i32>
  %b = call @there_and_back() : () -> i32
  %u = call @filled_later(%c3, %i7) : (index, i32) -> tensor<?xi32>
  %c = tensor.extract %u[%c2] : tensor<?xi32>
  // Each use sees the stores before it.
  %m = memref.alloc() : memref<i32>
  %v = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  memref.store %i5, %m[] : memref<i32>
  %d = tensor.extract %v[] : tensor<i32>
  memref.store %i3, %m[] : memref<i32>
  %twice = arith.addi %v, %v : tensor<i32>
  memref.store %i9, %m[] : memref<i32>
  %e = tensor.extract %twice[] : tensor<i32>
  %f = tensor.extract %v[] : tensor<i32>
  %digits = vector.from_elements %a, %b, %c, %d, %e, %f : vector<6xi32>
  %places = arith.constant dense<[100000, 10000, 1000, 100, 10, 1]> : vector<6xi32>
  %terms = arith.muli %digits, %places : vector<6xi32>
  %number = vector.reduction <add>, %terms : vector<6xi32> into i32
  return %number : i32
}
