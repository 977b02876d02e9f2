// RUN: berth-opt --berth-place=reuse-results %s -o %t
// RUN: berth verify %t 2>&1 | not grep unproven
// RUN: FileCheck %s < %t

func.func private @use(memref<128xi8>, memref<64xi8>, memref<64xi8>)

// Each buffer of the chain is live with the next. 'c' is live with the result,
// so it and 'a' share the arena, and 'b' is the guest. Its 100 bytes fit, though
// they round up to 128.
// CHECK-LABEL: @chain
// CHECK: memref.alloc() {{.*}}berth.arena} : memref<128xi8>
// CHECK: %[[HOST:.*]] = memref.alloc() {{.*}}berth.result{{.*}} : memref<100xi8>
// CHECK: memref.view %[[HOST]]{{.*}}"b"
func.func @chain() -> memref<25xi32> {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<25xi32> loc("a")
  %b = memref.alloc() : memref<25xi32> loc("b")
  %c = memref.alloc() : memref<25xi32> loc("c")
  %out = memref.alloc() : memref<25xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<25xi32>)
  memref.copy %a, %b : memref<25xi32> to memref<25xi32>
  memref.copy %b, %c : memref<25xi32> to memref<25xi32>
  memref.copy %c, %out : memref<25xi32> to memref<25xi32>
  return %out : memref<25xi32>
}

// 'a' would fit, but 'b' needs as large an arena anyway.
// CHECK-LABEL: @no_gain
// CHECK-NOT: berth.result
func.func @no_gain() -> memref<16xi32> {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<16xi32>
  %b = memref.alloc() : memref<16xi32>
  %out = memref.alloc() : memref<16xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<16xi32>)
  linalg.fill ins(%one : i32) outs(%b : memref<16xi32>)
  memref.copy %b, %out : memref<16xi32> to memref<16xi32>
  return %out : memref<16xi32>
}

// Two results of 64 bytes are no room for one buffer of 128.
// CHECK-LABEL: @no_straddling
// CHECK: memref.alloc() {{.*}}berth.arena} : memref<128xi8>
// CHECK-COUNT-2: memref.alloc() {{.*}}berth.result{{.*}} : memref<64xi8>
func.func @no_straddling() -> (memref<64xi8>, memref<64xi8>) {
  %large = memref.alloc() : memref<128xi8>
  %a = memref.alloc() : memref<64xi8>
  %b = memref.alloc() : memref<64xi8>
  call @use(%large, %a, %b) : (memref<128xi8>, memref<64xi8>, memref<64xi8>) -> ()
  %first = memref.alloc() : memref<64xi8>
  %second = memref.alloc() : memref<64xi8>
  return %first, %second : memref<64xi8>, memref<64xi8>
}

// 64 + 60 bytes pass the result's 100, though not its 128 once rounded up.
// CHECK-LABEL: @no_sticking_out
// CHECK: memref.alloc() {{.*}}berth.arena} : memref<64xi8>
func.func @no_sticking_out() -> memref<100xi8> {
  %a = memref.alloc() : memref<60xi8>
  %b = memref.alloc() : memref<60xi8>
  memref.copy %a, %b : memref<60xi8> to memref<60xi8>
  %out = memref.alloc() : memref<100xi8>
  return %out : memref<100xi8>
}

// The result takes its guest's alignment. One that is never used, or is empty,
// needs no arena either.
// CHECK-LABEL: @odd_guests
// CHECK-NEXT: memref.alloc() {alignment = 256 {{.*}}berth.result
// CHECK-NOT: memref.alloc
func.func @odd_guests() -> memref<128xi32> {
  %one = arith.constant 1 : i32
  %strict = memref.alloc() {alignment = 256} : memref<4xi32>
  %unused = memref.alloc() : memref<4xi32>
  %empty = memref.alloc() : memref<0xi32>
  %out = memref.alloc() : memref<128xi32>
  linalg.fill ins(%one : i32) outs(%strict : memref<4xi32>)
  linalg.fill ins(%one : i32) outs(%out : memref<128xi32>)
  linalg.fill ins(%one : i32) outs(%empty : memref<0xi32>)
  return %out : memref<128xi32>
}

// CHECK-LABEL: @other_space
// CHECK-NOT: berth.result
func.func @other_space() -> memref<16xi32> {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<16xi32, 1>
  linalg.fill ins(%one : i32) outs(%a : memref<16xi32, 1>)
  %out = memref.alloc() : memref<16xi32>
  return %out : memref<16xi32>
}
