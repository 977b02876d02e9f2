// Each row of the manual's table of what is copied, counted in elements by the
// functions of a policy. On the heap, elements that are allocated count too. Each
// position is 0, which the compiler cannot see.

// DEFINE: %{compile} = berth compile --alloc-fn take --free-fn give --copy-fn move --emit llvm %s -o %t.ll
// DEFINE: %{run} = clang -w -rdynamic %t.ll %S/Inputs/copies.c -o %t.exe && \
// DEFINE:   %t.exe $(sed -n 's/^func.func @\([a-z_]*\).*/\1/p' %s)

// RUN: %{compile} -O0
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,HEAP
// RUN: not grep -E "@(malloc|aligned_alloc|free|memrefCopy|llvm.memcpy)" %t.ll
// RUN: %{compile} -O1
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,POOL

!t = tensor<1024xi32>
!s = !berth.seq<!t>

func.func private @external() -> !t attributes {llvm.emit_c_interface}

// CHECK: computed: gives 10, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @computed(%x: !t, %p: index) -> i32 {
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: written_after_its_insert: gives 5, copies 1,
// HEAP-SAME: allocates 2{{$}}
func.func @written_after_its_insert(%x: !t, %p: index) -> i32 {
  %five = tensor.extract %x[%p] : !t
  %one = arith.constant 1 : i32
  %buffer = memref.alloc() : memref<1024xi32>
  linalg.fill ins(%five : i32) outs(%buffer : memref<1024xi32>)
  %none = berth.seq.empty : !s
  %s = berth.seq.insert %buffer into %none : memref<1024xi32> into !s
  memref.store %one, %buffer[%p] : memref<1024xi32>
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// Both sequences are read to the end, and one has the element twice.
// CHECK: shared: gives 20, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @shared(%x: !t, %p: index) -> i32 {
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  %other = berth.seq.construct %e, %e : (!t, !t) -> !s
  %a = berth.seq.at %other[%p] : !s -> !t
  %b = berth.seq.at %s[%p] : !s -> !t
  %from_a = tensor.extract %a[%p] : !t
  %from_b = tensor.extract %b[%p] : !t
  %result = arith.addi %from_a, %from_b : i32
  return %result : i32
}

// CHECK: constant: gives 3, copies 0,
// HEAP-SAME: allocates 0{{$}}
func.func @constant(%x: !t, %p: index) -> i32 {
  %t = arith.constant dense<3> : !t
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: argument: gives 5, copies 0,
// HEAP-SAME: allocates 0{{$}}
func.func @argument(%x: !t, %p: index) -> i32 {
  %s = berth.seq.construct %x : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// The function may write to this argument, so the sequence cannot point to it.
// CHECK: writable_argument: gives 5, copies 1,
// HEAP-SAME: allocates 1{{$}}
func.func @writable_argument(%x: !t {bufferization.writable = true}, %p: index) -> i32 {
  %s = berth.seq.construct %x : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: slice: gives 7, copies 1,
// HEAP-SAME: allocates 1{{$}}
func.func @slice(%x: !t, %p: index) -> i32 {
  %all = arith.constant dense<7> : tensor<2048xi32>
  %t = tensor.extract_slice %all[%p] [1024] [2] : tensor<2048xi32> to !t
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: reshape: gives 5, copies 1,
// HEAP-SAME: allocates 1{{$}}
func.func @reshape(%x: !t, %p: index) -> i32 {
  %t = tensor.expand_shape %x [[0, 1]] output_shape [32, 32] : !t into tensor<32x32xi32>
  %s = berth.seq.construct %t : (tensor<32x32xi32>) -> !berth.seq<tensor<32x32xi32>>
  %read = berth.seq.at %s[%p] : !berth.seq<tensor<32x32xi32>> -> tensor<32x32xi32>
  %result = tensor.extract %read[%p, %p] : tensor<32x32xi32>
  return %result : i32
}

// CHECK: from_a_branch: gives 5, copies 1,
// HEAP-SAME: allocates 1{{$}}
func.func @from_a_branch(%x: !t, %p: index) -> i32 {
  %c0 = arith.constant 0 : index
  %is_zero = arith.cmpi eq, %p, %c0 : index
  %t = scf.if %is_zero -> !t {
    scf.yield %x : !t
  } else {
    %threes = arith.constant dense<3> : !t
    scf.yield %threes : !t
  }
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// A loop that updates one buffer in place only computes that buffer.
// CHECK: computed_in_a_loop: gives 20, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @computed_in_a_loop(%x: !t, %p: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %five = tensor.extract %x[%p] : !t
  %fives = tensor.splat %five : !t
  %t = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %fives) -> !t {
    %next = linalg.add ins(%sum, %x : !t, !t) outs(%sum : !t) -> !t
    scf.yield %next : !t
  }
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// The loop does not run. It copies the argument that it starts from, as it would
// without a sequence, and its result is copied in.
// CHECK: from_a_loop: gives 5, copies 2,
func.func @from_a_loop(%x: !t, %p: index) -> i32 {
  %t = affine.for %i = 0 to %p iter_args(%old = %x) -> !t {
    %threes = arith.constant dense<3> : !t
    affine.yield %threes : !t
  }
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: from_an_external_call: gives 5, copies 1,
// HEAP-SAME: allocates 2{{$}}
func.func @from_an_external_call(%x: !t, %p: index) -> i32 {
  %t = call @external() : () -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %read = berth.seq.at %s[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// CHECK: read_often: gives 1000, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @read_often(%x: !t, %p: index) -> i32 {
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %zero = arith.constant 0 : i32
  %result = affine.for %i = 0 to 100 iter_args(%sum = %zero) -> i32 {
    %read = berth.seq.at %s[%p] : !s -> !t
    %number = tensor.extract %read[%i] : !t
    %next = arith.addi %sum, %number : i32
    affine.yield %next : i32
  }
  return %result : i32
}

// CHECK: written_after_the_last_use: gives 10, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @written_after_the_last_use(%x: !t, %p: index) -> i32 {
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  %c1 = arith.constant 1 : index
  %written = tensor.insert %one into %e[%c1] : !t
  %result = tensor.extract %written[%p] : !t
  return %result : i32
}

// CHECK: written_after_an_erase: gives 10, copies 0,
// HEAP-SAME: allocates 1{{$}}
func.func @written_after_an_erase(%x: !t, %p: index) -> i32 {
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  %rest = berth.seq.erase %s[%p] : !s
  %c1 = arith.constant 1 : index
  %written = tensor.insert %one into %e[%c1] : !t
  %again = berth.seq.insert %written into %rest[%p] : !t into !s
  %read = berth.seq.at %again[%p] : !s -> !t
  %result = tensor.extract %read[%p] : !t
  return %result : i32
}

// The sequence still has 10 where the copy has 1.
// CHECK: written_while_the_sequence_has_it: gives 11, copies 1,
// HEAP-SAME: allocates 2{{$}}
func.func @written_while_the_sequence_has_it(%x: !t, %p: index) -> i32 {
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  %written = tensor.insert %one into %e[%p] : !t
  %c0 = arith.constant 0 : index
  %new = tensor.extract %written[%c0] : !t
  %read = berth.seq.at %s[%p] : !s -> !t
  %old = tensor.extract %read[%c0] : !t
  %result = arith.addi %new, %old : i32
  return %result : i32
}

// What is only pointed to never moves.
// CHECK: written_while_the_caller_has_it: gives 5, copies 1,
// HEAP-SAME: allocates 1{{$}}
func.func @written_while_the_caller_has_it(%x: !t, %p: index) -> i32 {
  %one = arith.constant 1 : i32
  %s = berth.seq.construct %x : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  %c1 = arith.constant 1 : index
  %written = tensor.insert %one into %e[%p] : !t
  %result = tensor.extract %written[%c1] : !t
  return %result : i32
}

func.func private @first_of_one(%x: !t, %p: index) -> !t {
  %empty = tensor.empty() : !t
  %t = linalg.add ins(%x, %x : !t, !t) outs(%empty : !t) -> !t
  %s = berth.seq.construct %t : (!t) -> !s
  %e = berth.seq.at %s[%p] : !s -> !t
  return %e : !t
}

// HEAP: returned: gives 10, copies 0, allocates 1{{$}}
// POOL: returned: gives 10, copies 1,
func.func @returned(%x: !t, %p: index) -> i32 {
  %t = call @first_of_one(%x, %p) : (!t, index) -> !t
  %result = tensor.extract %t[%p] : !t
  return %result : i32
}
