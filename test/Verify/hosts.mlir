// A result with guests is checked as an arena is, and must reach the caller.

// RUN: berth-opt --berth-verify --verify-diagnostics %s -o /dev/null

func.func @not_at_the_start() -> memref<4xi8> {
  %c4 = arith.constant 4 : index
  %host = memref.alloc() {berth.arena, berth.result = 0} : memref<8xi8>
  // expected-error @+1 {{buffer 'a' is returned, but is not at the start of the memory of result 0}}
  %a = memref.view %host[%c4][] {berth.buffer = "a"} : memref<8xi8> to memref<4xi8>
  // expected-note @+1 {{it is returned here}}
  return %a : memref<4xi8>
}

func.func @twice() -> (memref<4xi8>, memref<4xi8>) {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{the memory of result 0 is returned twice}}
  %host = memref.alloc() {berth.arena, berth.result = 0} : memref<8xi8>
  %a = memref.view %host[%c0][] {berth.buffer = "a"} : memref<8xi8> to memref<4xi8>
  // expected-note @+1 {{the caller would free it twice}}
  return %a, %a : memref<4xi8>, memref<4xi8>
}

func.func @never(%other: memref<4xi8>) -> memref<4xi8> {
  // expected-error @+2 {{the memory of result 0 leaks}}
  // expected-note @+1 {{a path through here}}
  %host = memref.alloc() {berth.arena, berth.result = 0} : memref<8xi8>
  return %other : memref<4xi8>
}

func.func @perhaps(%other: memref<4xi8>, %which: i1) -> memref<4xi8> {
  %c0 = arith.constant 0 : index
  // expected-warning @+1 {{unproven: the memory of result 0 may leak}}
  %host = memref.alloc() {berth.arena, berth.result = 0} : memref<8xi8>
  %a = memref.view %host[%c0][] {berth.buffer = "a"} : memref<8xi8> to memref<4xi8>
  %either = arith.select %which, %a, %other : memref<4xi8>
  // expected-note @+1 {{this may return another buffer instead}}
  return %either : memref<4xi8>
}

func.func @guest_outlives_the_first_write(%out: memref<8xf32> {berth.result = 0}, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  // expected-note @+1 {{buffer 'a' is placed here}}
  %a = memref.reinterpret_cast %out to offset: [4], sizes: [4], strides: [1] {berth.buffer = "a"} : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32, strided<[1], offset: 4>>)
  // expected-note @+2 {{both are live here}}
  // expected-error @-6 {{result 0 (bytes 0 to 32) overlaps buffer 'a' (bytes 16 to 32) while both are live}}
  linalg.fill ins(%x : f32) outs(%out : memref<8xf32>)
  %first = memref.load %a[%c0] : memref<4xf32, strided<[1], offset: 4>>
  return %first : f32
}

func.func @guest_after_the_last_write(%out: memref<8xf32> {berth.result = 0}, %x: f32) {
  linalg.fill ins(%x : f32) outs(%out : memref<8xf32>)
  // expected-error @+1 {{buffer 'a' (bytes 0 to 16) overlaps result 0 (bytes 0 to 32)}}
  %a = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [1] {berth.buffer = "a"} : memref<8xf32> to memref<4xf32>
  // expected-note @+1 {{both are live here}}
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  return
}

func.func @guest_past_the_end(%out: memref<8xf32> {berth.result = 0}) {
  // expected-error @+1 {{buffer 'a' is out of bounds: it takes 16 bytes at offset 24}}
  %a = memref.reinterpret_cast %out to offset: [6], sizes: [4], strides: [1] {berth.buffer = "a"} : memref<8xf32> to memref<4xf32, strided<[1], offset: 6>>
  return
}

func.func @misaligned_guest(%out: memref<8xf32> {berth.result = 0, berth.alignment = 16}) {
  // expected-error @+1 {{buffer 'a' is misaligned}}
  %a = memref.reinterpret_cast %out to offset: [2], sizes: [4], strides: [1] {berth.buffer = "a", berth.alignment = 16} : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  return
}

func.func @guest_with_holes(%out: memref<8xf32> {berth.result = 0}) {
  // expected-warning @+1 {{unproven: the extent of buffer 'a'}}
  %a = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [2] {berth.buffer = "a"} : memref<8xf32> to memref<4xf32, strided<[2]>>
  return
}

func.func @view_left_behind(%out: memref<8xf32> {berth.result = 0}) {
  %a = memref.reinterpret_cast %out to offset: [4], sizes: [4], strides: [1] {berth.buffer = "a"} : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  // expected-error @+1 {{this view of buffer 'a' starts at element 0 of result 0, and the buffer has 4 from element 4 on}}
  %square = memref.reinterpret_cast %a to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<4xf32, strided<[1], offset: 4>> to memref<2x2xf32>
  return
}
