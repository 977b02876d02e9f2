// A call with a misaligned buffer, or with buffers that must not overlap and
// do, stops with a message on standard error. Inputs/lender.c takes the offset
// of each buffer in one block.

// DEFINE: %{entry} =
// DEFINE: %{flags} =
// DEFINE: %{build} = berth compile %t/%{entry}.mlir -O1 %{flags} --emit obj -o %t/model.o --header %t/model.h && \
// DEFINE:   clang -DCALL_%{entry} -I %t %S/Inputs/lender.c %t/model.o -o %t/call
// DEFINE: %{stops} = %exits 134 %t/call
// DEFINE: %{says} = 2>&1 > /dev/null | grep -F
// RUN: split-file %s %t && ulimit -c 0

//--- sum.mlir
// Two inputs, a result, and two workspaces, each of 64 bytes or of none.
// REDEFINE: %{entry} = sum
// RUN: %{build}
// RUN: %t/call 16 0 0 68 192 256
// RUN: %t/call 16 4 8 72 192 256
// RUN: %t/call 16 64 128 0 192 256
// RUN: %t/call 0 1 1 1 0 0
// RUN: %{stops} 16 0 2 128 192 256 %{says} "berth: input 1 of 'f' is not aligned to 4"
// RUN: %{stops} 16 0 0 66 192 256 %{says} "berth: result 0 of 'f' is not aligned to 4"
// RUN: %{stops} 16 0 320 60 192 256 %{says} "berth: result 0 of 'f' overlaps another argument"
// RUN: %{stops} 16 320 60 0 192 256 %{says} "berth: result 0 of 'f' overlaps another argument"
// RUN: %{stops} 16 0 0 316 192 256 %{says} "berth: result 0 of 'f' overlaps another argument"
// RUN: %{stops} 16 0 132 64 192 256 %{says} "berth: the workspace of 'f' overlaps another argument"
// RUN: %{stops} 16 0 0 64 192 192 %{says} "berth: the workspace of 'f' overlaps another argument"

// The checks are in the planned program, once however often that is planned.
// RUN: berth compile %t/sum.mlir --results arg --workspace arg -o %t/once.mlir && berth verify %t/once.mlir
// RUN: berth compile %t/once.mlir --results arg --workspace arg | grep "result 0 .* overlaps" | count 1
func.func @f(%x: memref<?xi32>, %y: memref<?xi32>) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %slow = memref.alloc(%n) : memref<?xi32>
  %fast = memref.alloc(%n) : memref<?xi32, 1>
  %r = memref.alloc(%n) : memref<?xi32>
  linalg.copy ins(%x : memref<?xi32>) outs(%slow : memref<?xi32>)
  linalg.copy ins(%y : memref<?xi32>) outs(%fast : memref<?xi32, 1>)
  linalg.add ins(%slow, %fast : memref<?xi32>, memref<?xi32, 1>) outs(%r : memref<?xi32>)
  return %r : memref<?xi32>
}

//--- update.mlir
// Of three donated inputs, only the first is overwritten.
// REDEFINE: %{entry} = update
// REDEFINE: %{flags} = --donate all
// RUN: %{build}
// RUN: %t/call 0 0 16 16
// RUN: %{stops} 0 0 12 32 %{says} "berth: input 0 of 'f' overlaps another argument"
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %c: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.add ins(%b, %c : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

//--- memrefs.mlir
// The program's own memrefs may overlap, and are checked with no workspace too.
// REDEFINE: %{entry} = memrefs
// REDEFINE: %{flags} = --workspace static --results heap
// RUN: %{build}
// RUN: %t/call 0 32 32
// RUN: %{stops} 0 16 64 %{says} "berth: input 0 of 'f' is not aligned to 32"
func.func @f(%a: memref<8xi32>, %b: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %a[%c0] {alignment = 32} : memref<8xi32>, vector<8xi32>
  vector.store %v, %b[%c0] : memref<8xi32>, vector<8xi32>
  return
}

//--- mixed.mlir
// A memref that is written may overlap another, but no tensor.
// REDEFINE: %{entry} = mixed
// REDEFINE: %{flags} =
// RUN: %{build}
// RUN: %t/call 0 0 16 16
// RUN: %t/call 0 0 16 0
// RUN: %{stops} 0 0 12 32 %{says} "berth: input 1 of 'f' overlaps another argument"

// So it is with enough arguments for a loop.
// RUN: sed 's/%other: memref<4xi32>/&, %d: !t, %e: !t, %f: !t, %g: !t/' %t/mixed.mlir > %t/more.mlir
// RUN: berth compile %t/more.mlir --emit obj -o %t/model.o --header %t/model.h
// RUN: clang -DCALL_more -I %t %S/Inputs/lender.c %t/model.o -o %t/call
// RUN: %t/call 0 0 16 16 0
// RUN: %{stops} 0 0 16 32 28 %{says} "overlaps another argument"
!t = tensor<4xi32>
func.func @f(%x: !t, %out: memref<4xi32>, %other: memref<4xi32>) {
  %y = tosa.reverse %x {axis = 0 : i32} : (!t) -> !t
  bufferization.materialize_in_destination %y in writable %out : (!t, memref<4xi32>) -> ()
  return
}

//--- many.mlir
// With many buffers, a loop compares them.
// REDEFINE: %{entry} = many
// REDEFINE: %{flags} =
// RUN: %{build} && grep STACK_BYTES %t/model.h
// RUN: %t/call 0 0 0 4 4 12 20 28 36
// RUN: %{stops} 0 0 0 4 4 12 20 28 32 %{says} "overlaps another argument"
// RUN: %{stops} 0 0 0 4 40 12 20 28 36 %{says} "overlaps another argument"
// RUN: %{stops} 0 0 0 4 4 12 20 28 37 %{says} "berth: an argument of 'f' is not aligned to 4"
// RUN: berth compile %t/many.mlir --results arg -o %t/once.mlir && berth run %t/once.mlir --check
// RUN: berth compile %t/once.mlir | grep scf.execute_region | count 1
!t = tensor<2xi32>
func.func @f(%a: !t, %b: !t, %c: !t, %d: !t) -> (!t, !t, !t, !t) {
  return %d, %c, %b, %a : !t, !t, !t, !t
}
