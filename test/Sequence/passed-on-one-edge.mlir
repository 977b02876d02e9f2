// A sequence that lives on outside a region is retained only on the edge that is
// taken, however many edges pass it.

// RUN: for level in -O0 -O1 -O2; do berth run %s $level --check || exit 1; done 2> %t | uniq | FileCheck %s
// RUN: not grep "the program leaves" %t
// CHECK: {{^}}6{{$}}

!s = !berth.seq<tensor<?xi32>>

func.func @main(%x: tensor<?xi32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %s = berth.seq.construct %x : (tensor<?xi32>) -> !s
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%before = %c0) -> index {
    %early = arith.cmpi ult, %i, %c2 : index
    %length = scf.execute_region -> index {
      cf.cond_br %early, ^grow(%s : !s), ^ignore(%s : !s)
    ^grow(%a: !s):
      %more = berth.seq.insert %x into %a : tensor<?xi32> into !s
      %two = berth.seq.length %more : !s
      scf.yield %two : index
    ^ignore(%b: !s):
      %one = berth.seq.length %s : !s
      scf.yield %one : index
    }
    %after = arith.addi %before, %length : index
    scf.yield %after : index
  }
  return %sum : index
}
