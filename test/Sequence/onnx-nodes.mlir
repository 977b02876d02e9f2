// The cases with sequences among ONNX's backend tests of single nodes
// (github.com/onnx/onnx, Apache-2.0), with the inputs and outputs that ONNX gives.
// A sequence is printed as its length and then each element.

// RUN: %prints %s -O0 -O1 -O2 stock

// With positions and sizes that the compiler can see.
// RUN: sed -E 's/call @hide\((%[a-z0-9]+)\) .*/arith.maxsi \1, \1 : index/' %s > %t
// RUN: %prints %t -O2

!ints = !berth.seq<tensor<?xi64>>
!vectors = !berth.seq<tensor<?xf32>>
!matrices = !berth.seq<tensor<?x?xf32>>
!images = !berth.seq<tensor<1x1x2x2xf32>>
!any = !berth.seq<tensor<*xf32>>

func.func private @sequence_insert() {
  %c0 = arith.constant 0 : index
  %front = call @hide(%c0) : (index) -> index
  %a = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %b = arith.constant dense<[5, 6, 7]> : tensor<3xi64>
  %c = arith.constant dense<[8, 9]> : tensor<2xi64>
  %s = berth.seq.construct %a, %b, %c : (tensor<4xi64>, tensor<3xi64>, tensor<2xi64>) -> !ints

  %high = arith.constant dense<[10, 11, 12]> : tensor<3xi64>
  %at_back = berth.seq.insert %high into %s : tensor<3xi64> into !ints
  call @show_ints(%at_back) : (!ints) -> ()
  // PRINTS: 4
  // PRINTS: [4]: [1, 2, 3, 4]
  // PRINTS: [3]: [5, 6, 7]
  // PRINTS: [2]: [8, 9]
  // PRINTS: [3]: [10, 11, 12]

  %low = arith.constant dense<[-2, -1, 0]> : tensor<3xi64>
  %at_front = berth.seq.insert %low into %s[%front] : tensor<3xi64> into !ints
  call @show_ints(%at_front) : (!ints) -> ()
  // PRINTS: 4
  // PRINTS: [3]: [-2, -1, 0]
  // PRINTS: [4]: [1, 2, 3, 4]
  // PRINTS: [3]: [5, 6, 7]
  // PRINTS: [2]: [8, 9]
  return
}

func.func private @split_to_sequence() {
  %data = arith.constant dense<[[0., 1., 2., 3., 4., 5.], [6., 7., 8., 9., 10., 11.],
                                [12., 13., 14., 15., 16., 17.]]> : tensor<3x6xf32>
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %two = call @hide(%c2) : (index) -> index
  %case_1 = berth.seq.split %data by %two axis 1 : (tensor<3x6xf32>, index) -> !matrices
  call @show_matrices(%case_1) : (!matrices) -> ()
  // PRINTS: 3
  // PRINTS: [3, 2]: [[0, 1], [6, 7], [12, 13]]
  // PRINTS: [3, 2]: [[2, 3], [8, 9], [14, 15]]
  // PRINTS: [3, 2]: [[4, 5], [10, 11], [16, 17]]

  %sizes = tensor.from_elements %c1, %two : tensor<2xindex>
  %case_2 = berth.seq.split %data by %sizes axis 0 : (tensor<3x6xf32>, tensor<2xindex>) -> !matrices
  call @show_matrices(%case_2) : (!matrices) -> ()
  // PRINTS: 2
  // PRINTS: [1, 6]: [[0, 1, 2, 3, 4, 5]]
  // PRINTS: [2, 6]: [[6, 7, 8, 9, 10, 11], [12, 13, 14, 15, 16, 17]]

  %nokeepdims = berth.seq.split %data axis 1 squeeze : (tensor<3x6xf32>) -> !vectors
  call @show_vectors(%nokeepdims) : (!vectors) -> ()
  // PRINTS: 6
  // PRINTS: [3]: [0, 6, 12]
  // PRINTS: [3]: [1, 7, 13]
  // PRINTS: [3]: [2, 8, 14]
  // PRINTS: [3]: [3, 9, 15]
  // PRINTS: [3]: [4, 10, 16]
  // PRINTS: [3]: [5, 11, 17]
  return
}

func.func private @identity(%s: !images) -> !images {
  return %s : !images
}

func.func private @identity_sequence() {
  %a = arith.constant dense<[[[[1., 2.], [3., 4.]]]]> : tensor<1x1x2x2xf32>
  %b = arith.constant dense<[[[[2., 3.], [1., 5.]]]]> : tensor<1x1x2x2xf32>
  %x = berth.seq.construct %a, %b : (tensor<1x1x2x2xf32>, tensor<1x1x2x2xf32>) -> !images
  %y = call @identity(%x) : (!images) -> !images
  call @show_images(%y) : (!images) -> ()
  // PRINTS: 2
  // PRINTS: [1, 1, 2, 2]: [[[[1, 2], [3, 4]]]]
  // PRINTS: [1, 1, 2, 2]: [[[[2, 3], [1, 5]]]]
  return
}

func.func private @if_seq() {
  %c1 = arith.constant 1 : index
  %one = call @hide(%c1) : (index) -> index
  %true = arith.cmpi eq, %one, %c1 : index
  %s = scf.if %true -> !vectors {
    %up = arith.constant dense<[1., 2., 3., 4., 5.]> : tensor<5xf32>
    %then = berth.seq.construct %up : (tensor<5xf32>) -> !vectors
    scf.yield %then : !vectors
  } else {
    %down = arith.constant dense<[5., 4., 3., 2., 1.]> : tensor<5xf32>
    %else = berth.seq.construct %down : (tensor<5xf32>) -> !vectors
    scf.yield %else : !vectors
  }
  call @show_vectors(%s) : (!vectors) -> ()
  // PRINTS: 1
  // PRINTS: [5]: [1, 2, 3, 4, 5]
  return
}

func.func private @loop13_seq() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %trips = call @hide(%c5) : (index) -> index
  %x = arith.constant dense<[1., 2., 3., 4., 5.]> : tensor<5xf32>
  %none = berth.seq.empty : !vectors
  %all = scf.for %i = %c0 to %trips step %c1 iter_args(%s = %none) -> !vectors {
    %end = arith.addi %i, %c1 : index
    %prefix = tensor.extract_slice %x[0] [%end] [1] : tensor<5xf32> to tensor<?xf32>
    %more = berth.seq.insert %prefix into %s : tensor<?xf32> into !vectors
    scf.yield %more : !vectors
  }
  call @show_vectors(%all) : (!vectors) -> ()
  // PRINTS: 5
  // PRINTS: [1]: [1]
  // PRINTS: [2]: [1, 2]
  // PRINTS: [3]: [1, 2, 3]
  // PRINTS: [4]: [1, 2, 3, 4]
  // PRINTS: [5]: [1, 2, 3, 4, 5]
  return
}

// An empty sequence stands for an optional that has none. The first element is a
// scalar and the others are vectors.
func.func private @loop16_seq_none() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %trips = call @hide(%c5) : (index) -> index
  %x = arith.constant dense<[1., 2., 3., 4., 5.]> : tensor<5xf32>
  %zero = arith.constant dense<0.> : tensor<f32>
  %given = berth.seq.construct %zero : (tensor<f32>) -> !any
  %all = scf.for %i = %c0 to %trips step %c1 iter_args(%optional = %given) -> !any {
    %n = berth.seq.length %optional : !any
    %is_none = arith.cmpi eq, %n, %c0 : index
    %s = scf.if %is_none -> !any {
      %first = berth.seq.construct %zero : (tensor<f32>) -> !any
      scf.yield %first : !any
    } else {
      scf.yield %optional : !any
    }
    %end = arith.addi %i, %c1 : index
    %prefix = tensor.extract_slice %x[0] [%end] [1] : tensor<5xf32> to tensor<?xf32>
    %more = berth.seq.insert %prefix into %s : tensor<?xf32> into !any
    scf.yield %more : !any
  }
  %n = berth.seq.length %all : !any
  vector.print %n : index
  %scalar = berth.seq.at %all[%c0] : !any -> tensor<f32>
  %u = tensor.cast %scalar : tensor<f32> to tensor<*xf32>
  call @printMemrefF32(%u) : (tensor<*xf32>) -> ()
  scf.for %i = %c1 to %n step %c1 {
    %vector = berth.seq.at %all[%i] : !any -> tensor<?xf32>
    %v = tensor.cast %vector : tensor<?xf32> to tensor<*xf32>
    func.call @printMemrefF32(%v) : (tensor<*xf32>) -> ()
  }
  // PRINTS: 6
  // PRINTS: []: [0]
  // PRINTS: [1]: [1]
  // PRINTS: [2]: [1, 2]
  // PRINTS: [3]: [1, 2, 3]
  // PRINTS: [4]: [1, 2, 3, 4]
  // PRINTS: [5]: [1, 2, 3, 4, 5]
  return
}

func.func @main() -> i32 {
  call @sequence_insert() : () -> ()
  call @split_to_sequence() : () -> ()
  call @identity_sequence() : () -> ()
  call @if_seq() : () -> ()
  call @loop13_seq() : () -> ()
  call @loop16_seq_none() : () -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}

memref.global @hidden : memref<index> = dense<0>

// Gives a number back, in a way that the compiler cannot follow.
func.func private @hide(%number: index) -> index {
  %global = memref.get_global @hidden : memref<index>
  %zero = memref.load %global[] : memref<index>
  %same = arith.addi %number, %zero : index
  return %same : index
}

func.func private @printMemrefF32(tensor<*xf32> {bufferization.access = "read"})

func.func private @printMemrefI64(tensor<*xi64> {bufferization.access = "read"})

func.func private @show_ints(%s: !ints) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = berth.seq.length %s : !ints
  vector.print %n : index
  scf.for %i = %c0 to %n step %c1 {
    %t = berth.seq.at %s[%i] : !ints -> tensor<?xi64>
    %u = tensor.cast %t : tensor<?xi64> to tensor<*xi64>
    func.call @printMemrefI64(%u) : (tensor<*xi64>) -> ()
  }
  return
}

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

func.func private @show_matrices(%s: !matrices) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = berth.seq.length %s : !matrices
  vector.print %n : index
  scf.for %i = %c0 to %n step %c1 {
    %t = berth.seq.at %s[%i] : !matrices -> tensor<?x?xf32>
    %u = tensor.cast %t : tensor<?x?xf32> to tensor<*xf32>
    func.call @printMemrefF32(%u) : (tensor<*xf32>) -> ()
  }
  return
}

func.func private @show_images(%s: !images) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = berth.seq.length %s : !images
  vector.print %n : index
  scf.for %i = %c0 to %n step %c1 {
    %t = berth.seq.at %s[%i] : !images -> tensor<1x1x2x2xf32>
    %u = tensor.cast %t : tensor<1x1x2x2xf32> to tensor<*xf32>
    func.call @printMemrefF32(%u) : (tensor<*xf32>) -> ()
  }
  return
}
