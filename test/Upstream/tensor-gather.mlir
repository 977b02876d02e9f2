// RUN: %stock_fails 0 %s "error:"
// RUN: %prints %s -O0 -O2 stock

func.func private @printMemrefI32(tensor<*xi32> {bufferization.access = "read"})

func.func @main() -> i32 {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %columns = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %points = arith.constant dense<[[[1, 2], [0, 1]]]> : tensor<1x2x2xindex>

  // PRINTS: [2, 2]: [[3, 6], [1, 4]]
  %a = tensor.gather %m[%columns] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %ua = tensor.cast %a : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%ua) : (tensor<*xi32>) -> ()

  // The dimensions that are picked may stay, and the others may be dynamic.
  // PRINTS: [2, 2, 1]: [[[3], [6]], [[1], [4]]]
  %rows = tensor.cast %m : tensor<2x3xi32> to tensor<?x3xi32>
  %b = tensor.gather %rows[%columns] gather_dims([1]) : (tensor<?x3xi32>, tensor<2x1xi32>) -> tensor<2x?x1xi32>
  %ub = tensor.cast %b : tensor<2x?x1xi32> to tensor<*xi32>
  call @printMemrefI32(%ub) : (tensor<*xi32>) -> ()

  // PRINTS: [2, 3]: [[1, 9, 3], [4, 5, 8]]
  %new = arith.constant dense<[[8, 9]]> : tensor<1x2xi32>
  %c = tensor.scatter %new into %m[%points] scatter_dims([0, 1]) unique
    : (tensor<1x2xi32>, tensor<2x3xi32>, tensor<1x2x2xindex>) -> tensor<2x3xi32>
  %uc = tensor.cast %c : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%uc) : (tensor<*xi32>) -> ()

  // PRINTS: [2, 3]: [[1, 9, 3], [4, 5, 6]]
  %fixed = tensor.cast %b : tensor<2x?x1xi32> to tensor<2x2x1xi32>
  %d = tensor.scatter %fixed into %c[%columns] scatter_dims([1]) unique
    : (tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %ud = tensor.cast %d : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%ud) : (tensor<*xi32>) -> ()

  %zero = arith.constant 0 : i32
  return %zero : i32
}
