// A position that is known to be bad is an error at the `krnl` op, or a warning
// if that may never run.

// RUN: %exits 1 berth compile %s -o %t 2>&1 | FileCheck %s

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func @main(%x: !element, %maybe: i1) -> !element {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %s = "krnl.seqalloc"(%c2) : (index) -> !seq
  // CHECK: :[[@LINE+1]]:3: error: position 2 is out of range for a sequence of length 2
  "krnl.seqstore"(%x, %s, %c2) : (!element, !seq, index) -> ()
  scf.if %maybe {
    // CHECK: :[[@LINE+1]]:5: warning: position 3 is out of range {{.*}} the program stops if it gets here
    "krnl.seqstore"(%x, %s, %c3) : (!element, !seq, index) -> ()
  }
  %t = "krnl.seqalloc"(%c2) : (index) -> !seq
  // CHECK: :[[@LINE+1]]:8: error: slot 1 is read, and is never set
  %y = "krnl.seqextract"(%t, %c1) <{copy = 1 : ui1}> : (!seq, index) -> !element
  return %y : !element
}
