// RUN: berth-opt --berth-place --split-input-file --verify-diagnostics %s -o /dev/null

func.func private @use(memref<1073741824x1073741824x1024xf32>)
func.func @size_overflows() {
  // expected-error @+1 {{passes the limit of 2^60 bytes}}
  %a = memref.alloc() : memref<1073741824x1073741824x1024xf32>
  call @use(%a) : (memref<1073741824x1073741824x1024xf32>) -> ()
  return
}

// -----

// Each is 2^59 bytes.
!half = memref<1073741824x536870912xi8>
func.func private @use(!half, !half)
func.func @sum_overflows() {
  %a = memref.alloc() : !half
  // expected-error @+1 {{the buffers of 'sum_overflows' pass the limit of 2^60 bytes}}
  %b = memref.alloc() : !half
  call @use(%a, %b) : (!half, !half) -> ()
  return
}

// -----

func.func private @use(memref<4xi8>)
func.func @alignment_of_2_to_the_40() {
  // expected-error @+1 {{an alignment of 1099511627776 is above the limit}}
  %a = memref.alloc() {alignment = 1099511627776} : memref<4xi8>
  call @use(%a) : (memref<4xi8>) -> ()
  return
}

// -----

func.func @arena_used_whole(%byte: i8) {
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-error @+1 {{'linalg.fill' uses an arena as a whole}}
  linalg.fill ins(%byte : i8) outs(%arena : memref<64xi8>)
  memref.dealloc %arena {berth.free} : memref<64xi8>
  return
}
