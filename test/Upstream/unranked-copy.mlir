// Tensors are printed by a function that may write to them, and are read
// afterwards.

// RUN: %stock_fails 0 %s "error:"
// RUN: %prints %s -O0 -O2 stock

func.func private @printMemrefI32(tensor<*xi32>)

func.func private @print_twice(%u: tensor<*xi32>) {
  call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
  call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
  return
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i2 = arith.constant 2 : i32
  %x = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %y = arith.addi %x, %x : tensor<2x2xi32>
  %u = tensor.cast %y : tensor<2x2xi32> to tensor<*xi32>
  // PRINTS: [2, 2]: [[2, 4], [6, 8]]
  call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
  // PRINTS: [2]: [1, 3]
  // PRINTS: [2]: [1, 3]
  %column = tensor.extract_slice %x[0, 0] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %v = tensor.cast %column : tensor<2xi32> to tensor<*xi32>
  call @print_twice(%v) : (tensor<*xi32>) -> ()
  // PRINTS: [2, 2]: [[2, 4], [6, 8]]
  %w = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %v) -> tensor<*xi32> {
    scf.yield %u : tensor<*xi32>
  }
  call @printMemrefI32(%w) : (tensor<*xi32>) -> ()
  %two = tensor.extract %y[%c0, %c0] : tensor<2x2xi32>
  %a = arith.subi %two, %i2 : i32
  return %a : i32
}
