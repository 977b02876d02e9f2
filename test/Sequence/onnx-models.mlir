// sequence_model1 to sequence_model8 of ONNX's backend tests (github.com/onnx/onnx,
// Apache-2.0), with the inputs and outputs that ONNX gives.

// RUN: %prints %s -O0 -O1 -O2 stock

// With positions that the compiler can see, most of the sequences fold away.
// RUN: sed -E 's/call @hide\((%[a-z0-9]+)\) .*/arith.maxsi \1, \1 : index/' %s > %t
// RUN: %prints %t -O0 -O2

!t = tensor<2x3x4xf32>
!s = !berth.seq<!t>
!ragged = !berth.seq<tensor<?x3x4xf32>>
!out = tensor<*xf32>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m1 = arith.constant -1 : index
  %m3 = arith.constant -3 : index
  %zero = call @hide(%c0) : (index) -> index
  %one = call @hide(%c1) : (index) -> index
  %two = call @hide(%c2) : (index) -> index
  %minus_one = call @hide(%m1) : (index) -> index
  %minus_three = call @hide(%m3) : (index) -> index
  %x = arith.constant dense<1.> : !t
  %y = arith.constant dense<0.> : !t
  %z = arith.constant dense<2.> : !t
  %xyz = berth.seq.construct %x, %y, %z : (!t, !t, !t) -> !s

  // 1: inserts of different shapes, one in the middle.
  %short = arith.constant dense<0.> : tensor<1x3x4xf32>
  %long = arith.constant dense<2.> : tensor<3x3x4xf32>
  %r0 = berth.seq.empty : !ragged
  %r1 = berth.seq.insert %x into %r0 : !t into !ragged
  %r2 = berth.seq.insert %short into %r1 : tensor<1x3x4xf32> into !ragged
  %r3 = berth.seq.insert %long into %r2[%one] : tensor<3x3x4xf32> into !ragged
  %model1 = berth.seq.at %r3[%two] : !ragged -> tensor<?x3x4xf32>
  %out1 = tensor.cast %model1 : tensor<?x3x4xf32> to !out
  call @printMemrefF32(%out1) : (!out) -> ()
  // PRINTS: [1, 3, 4]: [[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]]

  // 2: an erase in the middle.
  %xz = berth.seq.erase %xyz[%one] : !s
  %model2 = berth.seq.at %xz[%one] : !s -> !t
  %out2 = tensor.cast %model2 : !t to !out
  call @printMemrefF32(%out2) : (!out) -> ()
  // PRINTS: [2, 3, 4]: [[[2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]], [[2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]]]

  // 3: negative positions.
  %yz = berth.seq.erase %xyz[%minus_three] : !s
  %yxz = berth.seq.insert %x into %yz[%minus_one] : !t into !s
  %model3 = berth.seq.at %yxz[%minus_one] : !s -> !t
  %out3 = tensor.cast %model3 : !t to !out
  call @printMemrefF32(%out3) : (!out) -> ()
  // PRINTS: [2, 3, 4]: [[[2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]], [[2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]]]

  // 4: joined along the middle axis.
  %model4 = berth.seq.concat %xyz axis 1 : !s -> tensor<2x?x4xf32>
  %out4 = tensor.cast %model4 : tensor<2x?x4xf32> to !out
  call @printMemrefF32(%out4) : (!out) -> ()
  // PRINTS: [2, 9, 4]: [[[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]], [[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [2, 2, 2, 2], [2, 2, 2, 2], [2, 2, 2, 2]]]

  // 5: stacked along a new last axis.
  %model5 = berth.seq.concat %xyz axis -1 stack : !s -> tensor<2x3x4x3xf32>
  %out5 = tensor.cast %model5 : tensor<2x3x4x3xf32> to !out
  call @printMemrefF32(%out5) : (!out) -> ()
  // PRINTS: [2, 3, 4, 3]: [[[[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]], [[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]], [[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]]], [[[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]], [[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]], [[1, 0, 2], [1, 0, 2], [1, 0, 2], [1, 0, 2]]]]

  // 6: the length of a split along the last axis.
  %c4 = arith.constant 4 : index
  %four = call @hide(%c4) : (index) -> index
  %open = tensor.extract_slice %x[0, 0, 0] [2, 3, %four] [1, 1, 1] : !t to tensor<2x3x?xf32>
  %columns = berth.seq.split %open axis -1 : (tensor<2x3x?xf32>) -> !berth.seq<tensor<2x3x1xf32>>
  %model6 = berth.seq.length %columns : !berth.seq<tensor<2x3x1xf32>>
  vector.print %model6 : index
  // PRINTS: 4

  // 7: a split that drops its axis. ONNX's input is random.
  %counts = arith.constant dense<[[[0., 1., 2., 3.], [4., 5., 6., 7.], [8., 9., 10., 11.]],
      [[12., 13., 14., 15.], [16., 17., 18., 19.], [20., 21., 22., 23.]]]> : tensor<2x3x4xf64>
  %planes = berth.seq.split %counts axis 0 squeeze : (tensor<2x3x4xf64>) -> !berth.seq<tensor<3x4xf64>>
  %model7 = berth.seq.at %planes[%one] : !berth.seq<tensor<3x4xf64>> -> tensor<3x4xf64>
  %out7 = tensor.cast %model7 : tensor<3x4xf64> to tensor<*xf64>
  call @printMemrefF64(%out7) : (tensor<*xf64>) -> ()
  // PRINTS: [3, 4]: [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]

  // 8: an empty tensor in three empty pieces.
  %c3 = arith.constant 3 : index
  %three = call @hide(%c3) : (index) -> index
  %nothing = tensor.empty(%zero) : tensor<?xf32>
  %size = arith.constant 0 : i64
  %sizes = tensor.splat %size[%three] : tensor<?xi64>
  %pieces = berth.seq.split %nothing by %sizes axis 0 : (tensor<?xf32>, tensor<?xi64>) -> !berth.seq<tensor<?xf32>>
  %model8 = berth.seq.length %pieces : !berth.seq<tensor<?xf32>>
  vector.print %model8 : index
  // PRINTS: 3

  %done = arith.constant 0 : i32
  return %done : i32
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

func.func private @printMemrefF64(tensor<*xf64> {bufferization.access = "read"})
