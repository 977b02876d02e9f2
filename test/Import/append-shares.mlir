// Each append makes a new sequence, and stores every earlier element again.
// Copying 50 of them would take 1,275 allocations. Sharing takes one for each
// element and one for each list. Element i holds i, so the sum is 1225.

// RUN: %returns 1225 %s
// RUN: berth run %s --check 2>&1 | sed -En 's/^planned .* in ([0-9]+) allocations?.*/\1/p' > %t
// RUN: test "$(cat %t)" -le 105

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

// A variable, so that the length has no bound.
memref.global "private" @count : memref<index> = dense<50>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %variable = memref.get_global @count : memref<index>
  %count = memref.load %variable[] : memref<index>
  %none = "krnl.seqalloc"() : () -> !seq
  %all = scf.for %n = %c0 to %count step %c1 iter_args(%shorter = %none) -> !seq {
    %length = arith.addi %n, %c1 : index
    %longer = "krnl.seqalloc"(%length) : (index) -> !seq
    scf.for %i = %c0 to %n step %c1 {
      %earlier = memref.load %shorter[%i] : !seq
      "krnl.seqstore"(%earlier, %longer, %i) : (!element, !seq, index) -> ()
    }
    %number = arith.index_cast %n : index to i32
    %x = memref.alloc(%length) : !element
    linalg.fill ins(%number : i32) outs(%x : !element)
    "krnl.seqstore"(%x, %longer, %n) : (!element, !seq, index) -> ()
    "krnl.seqdealloc"(%shorter) : (!seq) -> ()
    scf.yield %longer : !seq
  }
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %zero) -> i32 {
    %x = "krnl.seqextract"(%all, %i) <{copy = 1 : ui1}> : (!seq, index) -> !element
    %number = memref.load %x[%i] : !element
    %more = arith.addi %so_far, %number : i32
    scf.yield %more : i32
  }
  return %sum : i32
}
