// The search says what it tries, what that gives, and why it keeps or drops it.

// RUN: split-file %s %t
// DEFINE: %{trace} = berth-opt --debug-only=berth-search -o /dev/null

// Untiled, the map between the convolutions takes 64 KiB. The next target load is the
// budget plus the result's 3,600 bytes.
// RUN: %{trace} %S/Inputs/convolutions.mlir --berth-compile=budget=32KiB 2>&1 | FileCheck %s --check-prefix=LOAD
// LOAD: got {slowdown=negligible target-load={{[0-9]+}}}: arena 65536
// LOAD-NEXT: drop {{.*}}: over the budget of 32768
// LOAD-NEXT: try {slowdown=any target-load=36368}
// LOAD: keep {{.*}}: within the budget of 32768
// LOAD: choose

// With no budget, -O1 has one trial.
// RUN: %{trace} %t/tape.mlir --berth-compile=opt-level=1 2>&1 | grep 'try {' | count 1

// The whole tape takes 800 bytes. Each count of checkpoints is tried once, and the program
// that was chosen is not placed again.
// RUN: %{trace} %t/tape.mlir --berth-compile='opt-level=1 budget=512' 2> %t/said
// RUN: FileCheck %s --check-prefix=TAPE < %t/said
// RUN: grep 'try {' %t/said | sort | uniq -d | count 0
// TAPE: got {unshrunk}: arena 8{{..$}}
// TAPE-NEXT: whole tapes do not fit
// TAPE-NEXT: try {checkpoints=1 unshrunk}
// TAPE: keep [[#COUNT:]] checkpoints
// TAPE: choose {checkpoints={{[0-9]+}} unshrunk}

// berth-bufferize with a budget chooses checkpoints too, and leaves the program unplanned.
// RUN: berth-opt %t/tape.mlir --berth-bufferize=budget=512 | tee %t/bufferized | FileCheck %s --check-prefix=EARLY
// RUN: berth-opt %t/bufferized --berth-fit=budget=512 -o %t/planned
// RUN: berth run %t/tape.mlir -O0 > %t/wanted
// RUN: berth run %t/planned | diff %t/wanted -
// EARLY: berth.checkpoints
// EARLY-NOT: berth.arena

// A loop that cannot be replayed is blamed for a missed budget, and for nothing else.
// RUN: %exits 3 berth compile %t/while.mlir --budget 512 2>&1 | grep 'cannot be replayed'
// RUN: %exits 1 berth compile %t/while.mlir --budget 512 --io arena 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OTHER --implicit-check-not=replayed
// OTHER: error: 'memref<?xf32>' cannot live in the arena

//--- tape.mlir
!t = !berth.tape<index>

func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c100 = arith.constant 100 : index
  %tape = berth.tape.create : !t
  %last = scf.for %i = %c0 to %c100 step %c1 iter_args(%a = %c1) -> index {
    berth.tape.push %tape, %a : !t
    %next = arith.muli %a, %c3 : index
    scf.yield %next : index
  }
  %all = scf.for %i = %c0 to %c100 step %c1 iter_args(%sum = %last) -> index {
    %a = berth.tape.pop %tape : !t
    %weighted = arith.muli %a, %i : index
    %more = arith.addi %sum, %weighted : index
    scf.yield %more : index
  }
  return %all : index
}

//--- while.mlir
!t = !berth.tape<index>

func.func @main(%dynamic: memref<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tape = berth.tape.create : !t
  %end = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi sle, %i, %n : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    berth.tape.push %tape, %i : !t
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  %top = berth.tape.pop %tape : !t
  return %top : index
}
