// One-shot bufferization alone loses elements of these tensors, or refuses them.
// Each function gives one digit of the result.

// RUN: %returns 333333773 %s

!square = tensor<2x2xi32>

// Each write leaves the 3 at [1, 0], and the constant cannot be written in place.
func.func private @corner(%t: !square) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = tensor.extract %t[%c1, %c0] : !square
  return %x : i32
}

func.func private @diagonal() -> !square {
  %t = arith.constant dense<3> : !square
  %d = arith.constant dense<5> : tensor<2xi32>
  %u = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
                       iterator_types = ["parallel"]}
      ins(%d : tensor<2xi32>) outs(%t : !square) {
  ^bb0(%new: i32, %old: i32):
    linalg.yield %new : i32
  } -> !square
  return %u : !square
}

func.func private @last_of_none() -> !square {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<3> : !square
  %none = tensor.empty(%c0) : tensor<?xi32>
  %u = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (i, j)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%none : tensor<?xi32>) outs(%t : !square) {
  ^bb0(%new: i32, %old: i32):
    linalg.yield %new : i32
  } -> !square
  return %u : !square
}

func.func private @first_row() -> !square {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<3> : !square
  %row = arith.constant dense<5> : vector<2xi32>
  %u = vector.transfer_write %row, %t[%c0, %c0] : vector<2xi32>, !square
  return %u : !square
}

func.func private @masked() -> !square {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<3> : !square
  %all = arith.constant dense<5> : vector<2x2xi32>
  %mask = vector.constant_mask [1, 2] : vector<2x2xi1>
  %u = vector.mask %mask {
    vector.transfer_write %all, %t[%c0, %c0] : vector<2x2xi32>, !square
  } : vector<2x2xi1> -> !square
  return %u : !square
}

func.func private @from_200_to_5() -> !square {
  %t = arith.constant dense<3> : !square
  %first = arith.constant 200 : i8
  %end = arith.constant 5 : i8
  %five = arith.constant 5 : i32
  %u = scf.for unsigned %i = %first to %end step %end iter_args(%old = %t) -> !square : i8 {
    %new = linalg.fill ins(%five : i32) outs(%old : !square) -> !square
    scf.yield %new : !square
  }
  return %u : !square
}

// The tensor is what the memref held at that moment.
func.func private @snapshot() -> !square {
  %three = arith.constant 3 : i32
  %five = arith.constant 5 : i32
  %m = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%three : i32) outs(%m : memref<2x2xi32>)
  %t = bufferization.to_tensor %m : memref<2x2xi32> to !square
  linalg.fill ins(%five : i32) outs(%m : memref<2x2xi32>)
  memref.dealloc %m : memref<2x2xi32>
  return %t : !square
}

// The insert does not show in the memref: 3 + 4.
func.func private @buffer_of_value() -> i32 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %t = tensor.splat %three : tensor<2xi32>
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %u = tensor.insert %four into %t[%c0] : tensor<2xi32>
  %old = memref.load %m[%c0] : memref<2xi32>
  %new = tensor.extract %u[%c0] : tensor<2xi32>
  %sum = arith.addi %old, %new : i32
  return %sum : i32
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

// 0 elements, in 3 rows.
func.func private @no_elements(%t: tensor<?x0xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %t, %c0 : tensor<?x0xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x0xi32> into tensor<?xi32>
  %back = tensor.expand_shape %flat [[0, 1]] output_shape [%rows, 0] : tensor<?xi32> into tensor<?x0xi32>
  %a = tensor.dim %flat, %c0 : tensor<?xi32>
  %b = tensor.dim %back, %c0 : tensor<?x0xi32>
  %sum = arith.addi %a, %b : index
  %x = arith.index_cast %sum : index to i32
  return %x : i32
}

func.func private @append(%number: i32, %digit: i32) -> i32 {
  %ten = arith.constant 10 : i32
  %shifted = arith.muli %number, %ten : i32
  %sum = arith.addi %shifted, %digit : i32
  return %sum : i32
}

func.func @main() -> i32 {
  %t0 = call @diagonal() : () -> !square
  %n0 = call @corner(%t0) : (!square) -> i32
  %t1 = call @last_of_none() : () -> !square
  %d1 = call @corner(%t1) : (!square) -> i32
  %t2 = call @first_row() : () -> !square
  %d2 = call @corner(%t2) : (!square) -> i32
  %t3 = call @masked() : () -> !square
  %d3 = call @corner(%t3) : (!square) -> i32
  %t4 = call @from_200_to_5() : () -> !square
  %d4 = call @corner(%t4) : (!square) -> i32
  %t5 = call @snapshot() : () -> !square
  %d5 = call @corner(%t5) : (!square) -> i32
  %d6 = call @buffer_of_value() : () -> i32
  %d7 = call @there_and_back() : () -> i32
  %c3 = arith.constant 3 : index
  %empty = tensor.empty(%c3) : tensor<?x0xi32>
  %d8 = call @no_elements(%empty) : (tensor<?x0xi32>) -> i32
  %n1 = call @append(%n0, %d1) : (i32, i32) -> i32
  %n2 = call @append(%n1, %d2) : (i32, i32) -> i32
  %n3 = call @append(%n2, %d3) : (i32, i32) -> i32
  %n4 = call @append(%n3, %d4) : (i32, i32) -> i32
  %n5 = call @append(%n4, %d5) : (i32, i32) -> i32
  %n6 = call @append(%n5, %d6) : (i32, i32) -> i32
  %n7 = call @append(%n6, %d7) : (i32, i32) -> i32
  %n8 = call @append(%n7, %d8) : (i32, i32) -> i32
  return %n8 : i32
}
