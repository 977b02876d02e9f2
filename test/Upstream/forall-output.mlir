// Only what is inserted in parallel gets into the result.

// RUN: %stock_fails 11 %s
// RUN: %returns 11 %s

!t = tensor<2xi32>

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %x = tensor.splat %i1 : !t
  %put_elsewhere = scf.forall (%i) in (1) shared_outs(%out = %x) -> !t {
    %slice = tensor.extract_slice %out[1] [1] [1] : !t to tensor<1xi32>
    %sum = linalg.add ins(%slice, %slice : tensor<1xi32>, tensor<1xi32>) outs(%slice : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %out[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  %y = tensor.from_elements %i1, %i1 : !t
  %as_scratch = scf.forall (%i) in (1) shared_outs(%out = %y) -> !t {
    %changed = tensor.insert %i9 into %out[%c1] : !t
    %slice = tensor.extract_slice %changed[1] [1] [1] : !t to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %slice into %out[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  %a = tensor.extract %put_elsewhere[%c1] : !t
  %b = tensor.extract %as_scratch[%c1] : !t
  %digits = vector.from_elements %a, %b : vector<2xi32>
  %places = arith.constant dense<[10, 1]> : vector<2xi32>
  %terms = arith.muli %digits, %places : vector<2xi32>
  %number = vector.reduction <add>, %terms : vector<2xi32> into i32
  return %number : i32
}
