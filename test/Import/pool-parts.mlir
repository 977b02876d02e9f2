// Parts of a pool are taken apart only if no value can pass between them. Each
// function gives one digit.

// RUN: %returns 123456 %s
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=krnl.

!pool = memref<4096xi8>
!row = memref<16xi32>

// They span bytes 1,024 to 1,120.
// CHECK-LABEL: func.func private @overlapping
// CHECK: memref.alloc() {{.*}} memref<96xi8>
// CHECK-NOT: memref.alloc
func.func private @overlapping() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %c8 = arith.constant 8 : index
  %eight = arith.constant 8 : i32
  %low = arith.constant 1024 : i64
  %high = arith.constant 1056 : i64
  %pool = memref.alloc() : !pool
  %a = "krnl.getref"(%pool, %low) : (!pool, i64) -> !row
  %b = "krnl.getref"(%pool, %high) : (!pool, i64) -> !row
  linalg.fill ins(%eight : i32) outs(%b : !row)
  memref.store %one, %a[%c8] : !row
  %digit = memref.load %b[%c0] : !row
  memref.dealloc %pool : !pool
  return %digit : i32
}

// CHECK-LABEL: func.func private @offset_is_a_size
// CHECK-NOT: xi8>
// CHECK-COUNT-2: memref.alloc(%{{.*}}) {{.*}} memref<?xi32>
// CHECK-NOT: xi8>
func.func private @offset_is_a_size(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  %eight = arith.constant 8 : i32
  %start = arith.constant 0 : i64
  %bytes = arith.muli %n, %c4 : index
  %total = arith.addi %bytes, %bytes : index
  %middle = arith.index_cast %bytes : index to i64
  %pool = memref.alloc(%total) : memref<?xi8>
  %a = "krnl.getref"(%pool, %start, %n) : (memref<?xi8>, i64, index) -> memref<?xi32>
  %b = "krnl.getref"(%pool, %middle, %n) : (memref<?xi8>, i64, index) -> memref<?xi32>
  linalg.fill ins(%two : i32) outs(%b : memref<?xi32>)
  linalg.fill ins(%eight : i32) outs(%a : memref<?xi32>)
  %digit = memref.load %b[%c0] : memref<?xi32>
  memref.dealloc %pool : memref<?xi8>
  return %digit : i32
}

// CHECK-LABEL: func.func private @offset_moves
// CHECK: memref.alloc() : memref<4096xi8>
func.func private @offset_moves() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %start = arith.constant 0 : i64
  %pool = memref.alloc() : !pool
  scf.for %i = %c0 to %c4 step %c1 {
    %bytes = arith.muli %i, %c4 : index
    %offset = arith.index_cast %bytes : index to i64
    %cell = "krnl.getref"(%pool, %offset) : (!pool, i64) -> memref<i32>
    %number = arith.index_cast %i : index to i32
    memref.store %number, %cell[] : memref<i32>
  }
  %all = "krnl.getref"(%pool, %start) : (!pool, i64) -> !row
  %digit = memref.load %all[%c3] : !row
  return %digit : i32
}

// CHECK-LABEL: func.func private @lasts_between_iterations
// CHECK: memref.alloc() {{.*}} memref<i32>
// CHECK: scf.for
func.func private @lasts_between_iterations() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %four = arith.constant 4 : i32
  %start = arith.constant 0 : i64
  %pool = memref.alloc() : !pool
  %digit = scf.for %i = %c0 to %c2 step %c1 iter_args(%unused = %zero) -> i32 {
    %cell = "krnl.getref"(%pool, %start) : (!pool, i64) -> memref<i32>
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      memref.store %four, %cell[] : memref<i32>
    }
    %kept = memref.load %cell[] : memref<i32>
    scf.yield %kept : i32
  }
  return %digit : i32
}

// CHECK-LABEL: func.func private @fill_argument
// CHECK: memref.view %arg0
func.func private @fill_argument(%pool: !pool) {
  %five = arith.constant 5 : i32
  %offset = arith.constant 64 : i64
  %a = "krnl.getref"(%pool, %offset) : (!pool, i64) -> !row
  linalg.fill ins(%five : i32) outs(%a : !row)
  return
}

// CHECK-LABEL: func.func private @has_other_uses
// CHECK: memref.alloc() : memref<4096xi8>
func.func private @has_other_uses() -> i32 {
  %c0 = arith.constant 0 : index
  %offset = arith.constant 64 : i64
  %pool = memref.alloc() : !pool
  call @fill_argument(%pool) : (!pool) -> ()
  %a = "krnl.getref"(%pool, %offset) : (!pool, i64) -> !row
  %digit = memref.load %a[%c0] : !row
  return %digit : i32
}

// CHECK-LABEL: func.func private @pool_within_a_pool
// CHECK-NOT: xi8>
// CHECK: return
func.func private @pool_within_a_pool() -> i32 {
  %c0 = arith.constant 0 : index
  %six = arith.constant 6 : i32
  %offset = arith.constant 64 : i64
  %pool = memref.alloc() : !pool
  %inner = "krnl.getref"(%pool, %offset) : (!pool, i64) -> memref<128xi8>
  %a = "krnl.getref"(%inner, %offset) : (memref<128xi8>, i64) -> !row
  linalg.fill ins(%six : i32) outs(%a : !row)
  %digit = memref.load %a[%c0] : !row
  return %digit : i32
}

func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %d1 = call @overlapping() : () -> i32
  %d2 = call @offset_is_a_size(%c3) : (index) -> i32
  %d3 = call @offset_moves() : () -> i32
  %d4 = call @lasts_between_iterations() : () -> i32
  %d5 = call @has_other_uses() : () -> i32
  %d6 = call @pool_within_a_pool() : () -> i32
  %digits = vector.from_elements %d1, %d2, %d3, %d4, %d5, %d6 : vector<6xi32>
  %places = arith.constant dense<[100000, 10000, 1000, 100, 10, 1]> : vector<6xi32>
  %terms = arith.muli %digits, %places : vector<6xi32>
  %result = vector.reduction <add>, %terms : vector<6xi32> into i32
  return %result : i32
}
