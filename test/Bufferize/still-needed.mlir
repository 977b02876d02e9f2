// One-shot bufferization alone writes over these tensors while they are still
// needed. Each function gives one digit of the result.

// RUN: %returns 1111111 %s

!t = tensor<2xi32>

// Each element sees only its own insertion, so the second reads the old 1.
func.func private @in_generate(%ones: !t, %nine: i32) -> !t {
  %c0 = arith.constant 0 : index
  %own = arith.muli %ones, %ones : !t
  %r = tensor.generate {
  ^bb0(%i: index):
    %changed = tensor.insert %nine into %own[%i] : !t
    %first = tensor.extract %changed[%c0] : !t
    tensor.yield %first : i32
  } : !t
  return %r : !t
}

func.func private @in_pad(%ones: !t, %nine: i32) -> !t {
  %c0 = arith.constant 0 : index
  %own = arith.muli %ones, %ones : !t
  %padded = tensor.pad %ones low[2] high[0] {
  ^bb0(%i: index):
    %c2 = arith.constant 2 : index
    %at = arith.remui %i, %c2 : index
    %changed = tensor.insert %nine into %own[%at] : !t
    %first = tensor.extract %changed[%c0] : !t
    tensor.yield %first : i32
  } : !t to tensor<4xi32>
  %r = tensor.extract_slice %padded[0] [2] [1] : tensor<4xi32> to !t
  return %r : !t
}

func.func private @in_linalg(%ones: !t, %nine: i32) -> !t {
  %c0 = arith.constant 0 : index
  %own = arith.muli %ones, %ones : !t
  %empty = tensor.empty() : !t
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : !t) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %changed = tensor.insert %nine into %own[%i] : !t
    %first = tensor.extract %changed[%c0] : !t
    linalg.yield %first : i32
  } -> !t
  return %r : !t
}

// Only what is inserted in parallel gets into the result.
func.func private @slice_put_elsewhere(%ones: !t, %nine: i32) -> !t {
  %own = arith.muli %ones, %ones : !t
  %r = scf.forall (%i) in (1) shared_outs(%out = %own) -> !t {
    %slice = tensor.extract_slice %out[1] [1] [1] : !t to tensor<1xi32>
    %sum = linalg.add ins(%slice, %slice : tensor<1xi32>, tensor<1xi32>)
      outs(%slice : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %out[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  return %r : !t
}

func.func private @output_as_scratch(%ones: !t, %nine: i32) -> !t {
  %c1 = arith.constant 1 : index
  %own = arith.muli %ones, %ones : !t
  %r = scf.forall (%i) in (1) shared_outs(%out = %own) -> !t {
    %changed = tensor.insert %nine into %out[%c1] : !t
    %slice = tensor.extract_slice %changed[1] [1] [1] : !t to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %slice into %out[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  return %r : !t
}

func.func private @twice(%ones: !t) -> (tensor<*xi32>, tensor<*xi32>) {
  %own = arith.muli %ones, %ones : !t
  %unranked = tensor.cast %own : !t to tensor<*xi32>
  return %unranked, %unranked : tensor<*xi32>, tensor<*xi32>
}

func.func private @unranked_twin(%ones: !t, %nine: i32) -> !t {
  %c1 = arith.constant 1 : index
  %a, %b = call @twice(%ones) : (!t) -> (tensor<*xi32>, tensor<*xi32>)
  %x = tensor.cast %a : tensor<*xi32> to !t
  %y = tensor.cast %b : tensor<*xi32> to !t
  %changed = tensor.insert %nine into %x[%c1] : !t
  %r = arith.minsi %changed, %y : !t
  return %r : !t
}

func.func private @unranked_slice(%ones: !t, %nine: i32) -> !t {
  %one = arith.constant 1 : i32
  %all = tensor.from_elements %nine, %nine, %nine, %one : tensor<4xi32>
  %odd = tensor.extract_slice %all[1] [2] [2] : tensor<4xi32> to !t
  %unranked = tensor.cast %odd : !t to tensor<*xi32>
  %shape = arith.constant dense<2> : tensor<1xindex>
  %r = tensor.reshape %unranked(%shape) : (tensor<*xi32>, tensor<1xindex>) -> !t
  return %r : !t
}

func.func private @append(%digits: i32, %t: !t) -> i32 {
  %c1 = arith.constant 1 : index
  %ten = arith.constant 10 : i32
  %digit = tensor.extract %t[%c1] : !t
  %shifted = arith.muli %digits, %ten : i32
  %sum = arith.addi %shifted, %digit : i32
  return %sum : i32
}

func.func @main() -> i32 {
  %ones = arith.constant dense<1> : !t
  %nine = arith.constant 9 : i32
  %d0 = arith.constant 0 : i32
  %t1 = call @in_generate(%ones, %nine) : (!t, i32) -> !t
  %d1 = call @append(%d0, %t1) : (i32, !t) -> i32
  %t2 = call @in_pad(%ones, %nine) : (!t, i32) -> !t
  %d2 = call @append(%d1, %t2) : (i32, !t) -> i32
  %t3 = call @in_linalg(%ones, %nine) : (!t, i32) -> !t
  %d3 = call @append(%d2, %t3) : (i32, !t) -> i32
  %t4 = call @slice_put_elsewhere(%ones, %nine) : (!t, i32) -> !t
  %d4 = call @append(%d3, %t4) : (i32, !t) -> i32
  %t5 = call @output_as_scratch(%ones, %nine) : (!t, i32) -> !t
  %d5 = call @append(%d4, %t5) : (i32, !t) -> i32
  %t6 = call @unranked_twin(%ones, %nine) : (!t, i32) -> !t
  %d6 = call @append(%d5, %t6) : (i32, !t) -> i32
  %t7 = call @unranked_slice(%ones, %nine) : (!t, i32) -> !t
  %d7 = call @append(%d6, %t7) : (i32, !t) -> i32
  return %d7 : i32
}
