// A fault in the counts of a sequence is caught, on the heap and in a pool. The
// unplanned program has the same counts, so comparing results would not show it.

// RUN: berth compile -O0 %s -o %t.heap && berth run --check %t.heap
// RUN: berth compile -O1 %s -o %t.pool && berth run --check %t.pool
// RUN: grep -q 'berth.seq.dispose.pool' %t.pool

// DEFINE: %{main} = /func.func @main/,/^  }/

// RUN: for plan in %t.heap %t.pool; do sed '%{main}{/seq.release_box/p}' $plan \
// RUN:   | %exits 1 berth verify - 2>&1 | FileCheck %s --check-prefix=TWICE || exit; done
// TWICE: error: a sequence, a tape or an element is released once too often
// TWICE: note: its last count is given up here

// The element's release comes before the load from it.
// RUN: for plan in %t.heap %t.pool; do sed '%{main}{/memref.load/{h;d};/seq.release_box/G}' $plan \
// RUN:   | %exits 1 berth verify - 2>&1 | FileCheck %s --check-prefix=EARLY || exit; done
// EARLY: error: a sequence, a tape or an element is used after its last release

// Without the retain, `erase` takes the only count. That shows when the program runs.
// RUN: sed '%{main}{/seq.retain/d}' %t.heap | %exits 1 berth run --check - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STOPS
// STOPS: berth: a sequence, a tape or an element is used after its last release

// A pool hands the dead cell out again, with poison for its entries.
// RUN: sed '%{main}{/seq.retain/d}' %t.pool | %exits 1 berth run --check - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=POISON
// POISON: error: the program crashed

!element = tensor<4xi32>
!row = !berth.seq<!element>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %empty = berth.seq.empty : !row
  %row = scf.for %i = %c0 to %c3 step %c1 iter_args(%sofar = %empty) -> !row {
    %number = arith.index_cast %i : index to i32
    %element = tensor.splat %number : !element
    %longer = berth.seq.insert %element into %sofar : !element into !row
    scf.yield %longer : !row
  }
  %rest = berth.seq.erase %row[%c0] : !row
  %ends = berth.seq.erase %row[%c1] : !row
  %length = berth.seq.length %rest : !row
  %position = arith.subi %length, %c1 : index
  %last = berth.seq.at %ends[%position] : !row -> !element
  %value = tensor.extract %last[%c0] : !element
  return %value : i32
}
