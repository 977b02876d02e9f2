// A sequence that is carried in a memref of one entry becomes a value of the
// control flow around it. Only even trips append, and the second loop appends
// twice more, so the elements are 0, 2, 4, 7 and 7.

// RUN: %returns 24775 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=xmemref
// CHECK: affine.for {{.*}} iter_args({{.*}}) -> (!berth.slots<tensor<?xi32>>)

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>
!carrier = memref<1x!seq>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %seven = arith.constant 7 : i32
  %ten = arith.constant 10 : i32
  %none = "krnl.seqalloc"(%c0) : (index) -> !seq
  %carrier = memref.alloc() : !carrier
  affine.store %none, %carrier[0] : !carrier
  affine.for %i = 0 to 5 {
    %rest = arith.remui %i, %c2 : index
    %is_even = arith.cmpi eq, %rest, %c0 : index
    scf.if %is_even {
      "krnl.region"() ({
        %shorter = affine.load %carrier[0] : !carrier
        %n = memref.dim %shorter, %c0 : !seq
        %length = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
        %longer = "krnl.seqalloc"(%length) : (index) -> !seq
        affine.for %j = 0 to %n {
          %earlier = affine.load %shorter[%j] : !seq
          "krnl.seqstore"(%earlier, %longer, %j) : (!element, !seq, index) -> ()
        }
        %number = arith.index_cast %i : index to i32
        %x = memref.alloc(%c4) : !element
        linalg.fill ins(%number : i32) outs(%x : !element)
        "krnl.seqstore"(%x, %longer, %n) : (!element, !seq, index) -> ()
        affine.store %longer, %carrier[0] : !carrier
      }) : () -> ()
    }
  }
  %count = scf.while : () -> index {
    %s = memref.load %carrier[%c0] : !carrier
    %n = memref.dim %s, %c0 : !seq
    %is_short = arith.cmpi ult, %n, %c5 : index
    scf.condition(%is_short) %n : index
  } do {
  ^bb0(%n: index):
    %shorter = memref.load %carrier[%c0] : !carrier
    %x = memref.alloc(%c2) : !element
    linalg.fill ins(%seven : i32) outs(%x : !element)
    %longer = "krnl.seqinsert"(%x, %shorter, %n) : (!element, !seq, index) -> !seq
    memref.store %longer, %carrier[%c0] : !carrier
    scf.yield
  }
  %all = affine.load %carrier[0] : !carrier
  // The digits are the elements, then their number.
  %digits = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %zero) -> i32 {
    %x = "krnl.seqextract"(%all, %i) <{copy = 1 : ui1}> : (!seq, index) -> !element
    %digit = memref.load %x[%c0] : !element
    %sum = arith.addi %so_far, %digit : i32
    %shifted = arith.muli %sum, %ten : i32
    scf.yield %shifted : i32
  }
  %last = arith.index_cast %count : index to i32
  %result = arith.addi %digits, %last : i32
  memref.dealloc %carrier : !carrier
  return %result : i32
}
