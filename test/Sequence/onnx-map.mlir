// The SequenceMap cases of ONNX's backend tests (github.com/onnx/onnx,
// Apache-2.0). A map is a loop that reads each position and appends. Where ONNX
// draws values or sizes at random, they are fixed here.

// RUN: %prints %s -O0 -O1 -O2 stock

!v = tensor<?xf32>
!vectors = !berth.seq<!v>
!images = !berth.seq<tensor<?x?x?xf32>>
!shapes = !berth.seq<tensor<3xi64>>

func.func private @add(%a: !v, %b: !v) -> !v {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : !v
  %empty = tensor.empty(%n) : !v
  %sum = linalg.add ins(%a, %b : !v, !v) outs(%empty : !v) -> !v
  return %sum : !v
}

func.func private @of_one_sequence(%xs: !vectors, %t: !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !vectors
  %n = berth.seq.length %xs : !vectors
  %same, %sums = scf.for %i = %c0 to %n step %c1 iter_args(%a = %none, %b = %none) -> (!vectors, !vectors) {
    %x = berth.seq.at %xs[%i] : !vectors -> !v
    %sum = func.call @add(%x, %t) : (!v, !v) -> !v
    %more_a = berth.seq.insert %x into %a : !v into !vectors
    %more_b = berth.seq.insert %sum into %b : !v into !vectors
    scf.yield %more_a, %more_b : !vectors, !vectors
  }
  // identity_1_sequence
  call @show_vectors(%same) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [10]: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
  // PRINTS: [10]: [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]
  // PRINTS: [10]: [1, 3, 5, 7, 9, 0, 2, 4, 6, 8]

  // add_1_sequence_1_tensor
  call @show_vectors(%sums) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [10]: [0, 11, 22, 33, 44, 55, 66, 77, 88, 99]
  // PRINTS: [10]: [9, 18, 27, 36, 45, 54, 63, 72, 81, 90]
  // PRINTS: [10]: [1, 13, 25, 37, 49, 50, 62, 74, 86, 98]
  return
}

func.func private @of_two_sequences(%xs: !vectors, %ys: !vectors, %t: !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = berth.seq.empty : !vectors
  %n = berth.seq.length %xs : !vectors
  %out:4 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %none, %b = %none, %c = %none, %d = %none)
      -> (!vectors, !vectors, !vectors, !vectors) {
    %x = berth.seq.at %xs[%i] : !vectors -> !v
    %y = berth.seq.at %ys[%i] : !vectors -> !v
    %sum = func.call @add(%x, %y) : (!v, !v) -> !v
    %more_a = berth.seq.insert %x into %a : !v into !vectors
    %more_b = berth.seq.insert %y into %b : !v into !vectors
    %more_c = berth.seq.insert %t into %c : !v into !vectors
    %more_d = berth.seq.insert %sum into %d : !v into !vectors
    scf.yield %more_a, %more_b, %more_c, %more_d : !vectors, !vectors, !vectors, !vectors
  }
  // The first output of identity_2_sequences and of identity_1_sequence_1_tensor.
  call @show_vectors(%out#0) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [2]: [1, 2]
  // PRINTS: [1]: [3]
  // PRINTS: [3]: [4, 5, 6]

  // The second output of each.
  call @show_vectors(%out#1) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [2]: [10, 20]
  // PRINTS: [1]: [30]
  // PRINTS: [3]: [40, 50, 60]
  call @show_vectors(%out#2) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [4]: [7, 8, 9, 0.5]
  // PRINTS: [4]: [7, 8, 9, 0.5]
  // PRINTS: [4]: [7, 8, 9, 0.5]

  // add_2_sequences
  call @show_vectors(%out#3) : (!vectors) -> ()
  // PRINTS: 3
  // PRINTS: [2]: [11, 22]
  // PRINTS: [1]: [33]
  // PRINTS: [3]: [44, 55, 66]
  return
}

func.func private @extract_shapes() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = arith.constant dense<0.> : tensor<40x30x3xf32>
  %b = arith.constant dense<0.> : tensor<20x10x3xf32>
  %c = arith.constant dense<0.> : tensor<10x5x3xf32>
  %xs = berth.seq.construct %a, %b, %c : (tensor<40x30x3xf32>, tensor<20x10x3xf32>, tensor<10x5x3xf32>) -> !images
  %none = berth.seq.empty : !shapes
  %n = berth.seq.length %xs : !images
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%s = %none) -> !shapes {
    %x = berth.seq.at %xs[%i] : !images -> tensor<?x?x?xf32>
    %shape = tensor.generate {
    ^bb0(%axis: index):
      %size = tensor.dim %x, %axis : tensor<?x?x?xf32>
      %number = arith.index_cast %size : index to i64
      tensor.yield %number : i64
    } : tensor<3xi64>
    %more = berth.seq.insert %shape into %s : tensor<3xi64> into !shapes
    scf.yield %more : !shapes
  }
  call @show_shapes(%all) : (!shapes) -> ()
  // PRINTS: 3
  // PRINTS: [3]: [40, 30, 3]
  // PRINTS: [3]: [20, 10, 3]
  // PRINTS: [3]: [10, 5, 3]
  return
}

func.func @main() -> i32 {
  %rows = arith.constant dense<[[0., 1., 2., 3., 4., 5., 6., 7., 8., 9.], [9., 8., 7., 6., 5., 4., 3., 2., 1., 0.],
                                [1., 3., 5., 7., 9., 0., 2., 4., 6., 8.]]> : tensor<3x10xf32>
  %tens = arith.constant dense<[0., 10., 20., 30., 40., 50., 60., 70., 80., 90.]> : tensor<10xf32>
  %even = berth.seq.split %rows axis 0 squeeze : (tensor<3x10xf32>) -> !vectors
  %addend = tensor.cast %tens : tensor<10xf32> to !v
  call @of_one_sequence(%even, %addend) : (!vectors, !v) -> ()

  %sizes = arith.constant dense<[2, 1, 3]> : tensor<3xi64>
  %x = arith.constant dense<[1., 2., 3., 4., 5., 6.]> : tensor<6xf32>
  %y = arith.constant dense<[10., 20., 30., 40., 50., 60.]> : tensor<6xf32>
  %z = arith.constant dense<[7., 8., 9., 0.5]> : tensor<4xf32>
  %xs = berth.seq.split %x by %sizes axis 0 : (tensor<6xf32>, tensor<3xi64>) -> !vectors
  %ys = berth.seq.split %y by %sizes axis 0 : (tensor<6xf32>, tensor<3xi64>) -> !vectors
  %t = tensor.cast %z : tensor<4xf32> to !v
  call @of_two_sequences(%xs, %ys, %t) : (!vectors, !vectors, !v) -> ()

  call @extract_shapes() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}

func.func private @printMemrefF32(tensor<*xf32> {bufferization.access = "read"})

func.func private @printMemrefI64(tensor<*xi64> {bufferization.access = "read"})

func.func private @show_vectors(%s: !vectors) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = berth.seq.length %s : !vectors
  vector.print %n : index
  scf.for %i = %c0 to %n step %c1 {
    %t = berth.seq.at %s[%i] : !vectors -> tensor<?xf32>
    %u = tensor.cast %t : tensor<?xf32> to tensor<*xf32>
    func.call @printMemrefF32(%u) : (tensor<*xf32>) -> ()
  }
  return
}

func.func private @show_shapes(%s: !shapes) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = berth.seq.length %s : !shapes
  vector.print %n : index
  scf.for %i = %c0 to %n step %c1 {
    %t = berth.seq.at %s[%i] : !shapes -> tensor<3xi64>
    %u = tensor.cast %t : tensor<3xi64> to tensor<*xi64>
    func.call @printMemrefI64(%u) : (tensor<*xi64>) -> ()
  }
  return
}
