// An encoding that is a memory space puts its tensor there. Any other is an error.

// RUN: split-file %s %t
// RUN: berth-opt --berth-bufferize %t/spaces.mlir | FileCheck %s
// RUN: %returns 23 %t/spaces.mlir
// RUN: berth-opt --berth-bufferize --split-input-file --verify-diagnostics %t/others.mlir -o /dev/null

// CHECK:       memref.global {{.*}} : memref<2xi32, 1>
// CHECK-LABEL: @compare({{.*}}: memref<2xi32, 1>) -> memref<2xi1, 1>
// CHECK:         memref.alloc() {{.*}} : memref<2xi1, 1>
// CHECK-LABEL: @move({{.*}}: memref<2xi32, 1>) -> i32
// CHECK:         %[[FAR:.*]] = memref.alloc() {{.*}} : memref<2xi32, 2>
// CHECK:         memref.load %[[FAR]]

//--- spaces.mlir
!near = tensor<2xi32, 1 : i64>

func.func private @compare(%x: !near) -> tensor<2xi1, 1 : i64> {
  %limit = arith.constant dense<[9, 2]> : !near
  %above = arith.cmpi sgt, %x, %limit : !near
  return %above : tensor<2xi1, 1 : i64>
}

func.func private @move(%x: !near) -> i32 {
  %c0 = arith.constant 0 : index
  %far = tensor.cast %x : !near to tensor<2xi32, 2 : i64>
  %first = tensor.extract %far[%c0] : tensor<2xi32, 2 : i64>
  return %first : i32
}

// [3, 3] + [0, 1] is doubled twice to [12, 16]. It returns 12 + 10 + 1.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %three = arith.constant 3 : i32
  %ten = arith.constant 10 : i32
  %threes = tensor.splat %three : !near
  %steps = tensor.generate {
  ^bb0(%i: index):
    %step = arith.index_cast %i : index to i32
    tensor.yield %step : i32
  } : !near
  %sum = arith.addi %threes, %steps : !near
  %x = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %sum) -> !near {
    %twice = arith.addi %t, %t : !near
    scf.yield %twice : !near
  }
  %above = call @compare(%x) : (!near) -> tensor<2xi1, 1 : i64>
  %flag = tensor.extract %above[%c1] : tensor<2xi1, 1 : i64>
  %one = arith.extui %flag : i1 to i32
  %first = call @move(%x) : (!near) -> i32
  %most = arith.addi %first, %ten : i32
  %all = arith.addi %most, %one : i32
  return %all : i32
}

//--- others.mlir
func.func @computed(%x: tensor<8xf32, "packed">) -> tensor<8xf32, "packed"> {
  // expected-error @+1 {{'arith.addf' works on a tensor whose encoding, "packed", is no memory space}}
  %y = arith.addf %x, %x : tensor<8xf32, "packed">
  return %y : tensor<8xf32, "packed">
}

// -----

// expected-error @+1 {{'func.func' works on a tensor whose encoding, {tile = 4 : i64}, is no memory space}}
func.func private @declared(tensor<8xf32, {tile = 4}>)

// -----

// expected-error @+1 {{whose tensors cannot have a memory space}}
func.func private @in_a_tuple(tuple<tensor<8xf32, 1>>)
