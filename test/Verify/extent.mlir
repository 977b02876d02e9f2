// A view lies within its arena, at an address that suits it.

// RUN: berth-opt --berth-verify --verify-diagnostics %s -o /dev/null

func.func @bounds() {
  %c64 = arith.constant 64 : index
  %minus = arith.constant -64 : index
  %arena = memref.alloc() {alignment = 64, berth.arena} : memref<128xi8>
  %fits = memref.view %arena[%c64][] {berth.buffer = "fits"} : memref<128xi8> to memref<16xf32>
  // expected-error @+1 {{buffer 'long' is out of bounds: it takes 68 bytes at offset 64, and its arena has 128}}
  %long = memref.view %arena[%c64][] {berth.buffer = "long"} : memref<128xi8> to memref<17xf32>
  // expected-error @+1 {{buffer 'early' is out of bounds: it takes 4 bytes at offset -64}}
  %early = memref.view %arena[%minus][] {berth.buffer = "early"} : memref<128xi8> to memref<f32>
  // LLVM pads three lanes to four, so five of these take 80 bytes and not 60.
  // expected-error @+1 {{buffer 'lanes' is out of bounds: it takes 80 bytes}}
  %lanes = memref.view %arena[%c64][] {berth.buffer = "lanes"} : memref<128xi8> to memref<5xvector<3xf32>>
  memref.dealloc %arena : memref<128xi8>
  return
}

func.func @alignment() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %arena = memref.alloc() {alignment = 64, berth.arena} : memref<128xi8>
  %half = memref.view %arena[%c2][] {berth.buffer = "half"} : memref<128xi8> to memref<f16>
  // expected-error @+1 {{buffer 'element' is misaligned: it needs 4-byte alignment, and is at offset 2}}
  %element = memref.view %arena[%c2][] {berth.buffer = "element"} : memref<128xi8> to memref<f32>
  // expected-error @+1 {{buffer 'asked' is misaligned: it needs 64-byte alignment, and is at offset 32}}
  %asked = memref.view %arena[%c32][] {berth.alignment = 64, berth.buffer = "asked"} : memref<128xi8> to memref<f32>
  // expected-error @+1 {{it needs 128-byte alignment, and is at offset 0 of an arena aligned to 64}}
  %base = memref.view %arena[%c0][] {berth.alignment = 128, berth.buffer = "base"} : memref<128xi8> to memref<f32>
  memref.dealloc %arena : memref<128xi8>
  return
}
