// With --results arg, the guests are the temporaries that have the result's
// element type, and whose users take any offset.

// RUN: split-file %s %t
// RUN: berth-opt --berth-place='reuse-results results=arg' %t/f.mlir -o %t/planned.mlir
// RUN: berth verify %t/planned.mlir 2>&1 | not grep unproven
// RUN: FileCheck %s < %t/planned.mlir
// RUN: bash %S/Inputs/called.sh 39 %t/planned.mlir %t/caller.mlir
// RUN: %allocates 0 %t/f.mlir -O2 --results arg --workspace arg --copy-fn move
// RUN: berth compile -O2 --results arg %S/Inputs/late.mlir -o /dev/null --json - \
// RUN:   | %plan 'arena_bytes == 512' 'a.in_result == b.in_result == 0' 'wide.offset == 0'

// Taking the plan out takes the offsets out.
// RUN: berth-opt --berth-unplan %t/planned.mlir | FileCheck %s --check-prefix=UNPLANNED
// UNPLANNED-COUNT-5: memref.alloc() {{.*}} : memref<{{[0-9x]*}}i32>{{$}}
// RUN: berth compile -O1 %t/planned.mlir -o %t/again.mlir
// RUN: bash %S/Inputs/called.sh 39 %t/again.mlir %t/caller.mlir

// RUN: berth-opt --berth-outline-kernels %t/planned.mlir | FileCheck %s --check-prefix=KERNELS
// KERNELS: func.func private @f.kernel{{.*}}llvm.noalias{{.*}}llvm.noalias{{.*}}llvm.noalias
// RUN: berth-opt --berth-poison %t/planned.mlir | grep 'arith.constant -1 : i32'

// CHECK: func.func @f(%arg0: i32, %[[OUT:.*]]: memref<128xi32>
// CHECK: memref.alloc() {{.*}}berth.arena} : memref<64xi8>
// CHECK: memref.reinterpret_cast %[[OUT]] {{.*}}"a"
// CHECK: memref.reinterpret_cast %[[OUT]] {{.*}}"b"
// CHECK: memref.reinterpret_cast %[[OUT]] {{.*}}"c"
// CHECK: memref.view {{.*}}"passed"
// CHECK: memref.reinterpret_cast %[[OUT]] {{.*}}"tile"

//--- f.mlir
func.func private @fill(%buffer: memref<16xi32>, %x: i32) {
  linalg.fill ins(%x : i32) outs(%buffer : memref<16xi32>)
  return
}

// With x = 3: a and b are 3, then b is 6, c is 9, and the sum 3 + 4 * 9.
func.func @f(%x: i32) -> memref<128xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %a = memref.alloc() : memref<16xi32> loc("a")
  %b = memref.alloc() : memref<4x4xi32> loc("b")
  %c = memref.alloc() : memref<16xi32> loc("c")
  %passed = memref.alloc() : memref<16xi32> loc("passed")
  call @fill(%passed, %x) : (memref<16xi32>, i32) -> ()
  memref.copy %passed, %a : memref<16xi32> to memref<16xi32>
  %flat = memref.collapse_shape %b [[0, 1]] : memref<4x4xi32> into memref<16xi32>
  linalg.add ins(%a, %passed : memref<16xi32>, memref<16xi32>) outs(%flat : memref<16xi32>)
  %square = memref.expand_shape %a [[0, 1]] output_shape [4, 4] : memref<16xi32> into memref<4x4xi32>
  %recast = memref.reinterpret_cast %c to offset: [0], sizes: [4, 4], strides: [4, 1] : memref<16xi32> to memref<4x4xi32>
  linalg.add ins(%square, %b : memref<4x4xi32>, memref<4x4xi32>) outs(%recast : memref<4x4xi32>)
  %half = memref.subview %a[8] [8] [1] : memref<16xi32> to memref<8xi32, strided<[1], offset: 8>>
  %start = memref.load %half[%c4] : memref<8xi32, strided<[1], offset: 8>>
  %sum = scf.for %i = %c0 to %c16 step %c4 iter_args(%sofar = %start) -> i32 {
    %tile = memref.alloc() : memref<4xi32> loc("tile")
    %row = memref.reinterpret_cast %c to offset: [%i], sizes: [4], strides: [1] : memref<16xi32> to memref<4xi32, strided<[1], offset: ?>>
    linalg.copy ins(%row : memref<4xi32, strided<[1], offset: ?>>) outs(%tile : memref<4xi32>)
    %first = memref.load %tile[%c0] : memref<4xi32>
    %next = arith.addi %sofar, %first : i32
    scf.yield %next : i32
  }
  %out = memref.alloc() : memref<128xi32>
  linalg.fill ins(%sum : i32) outs(%out : memref<128xi32>)
  return %out : memref<128xi32>
}

//--- caller.mlir
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %out = memref.alloc() {alignment = 64} : memref<128xi32>
  call @f(%three, %out) : (i32, memref<128xi32>) -> ()
  %first = memref.load %out[%c0] : memref<128xi32>
  memref.dealloc %out : memref<128xi32>
  return %first : i32
}
