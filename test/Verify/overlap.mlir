// Two buffers may have the same bytes only if no path has both live.

// RUN: berth-opt --berth-verify --split-input-file --verify-diagnostics %s -o /dev/null

func.func private @use(memref<64xi8>)
func.func @one_after_the_other() {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  call @use(%a) : (memref<64xi8>) -> ()
  call @use(%b) : (memref<64xi8>) -> ()
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func @side_by_side() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %arena = memref.alloc() {berth.arena} : memref<128xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<128xi8> to memref<64xi8>
  %b = memref.view %arena[%c64][] {berth.buffer = "b"} : memref<128xi8> to memref<64xi8>
  memref.copy %a, %b : memref<64xi8> to memref<64xi8>
  memref.dealloc %arena : memref<128xi8>
  return
}

// -----

func.func @by_one_byte(%byte: i8) {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  %arena = memref.alloc() {berth.arena} : memref<128xi8>
  // expected-note @+1 {{buffer 'a' is placed here}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<128xi8> to memref<64xi8>
  // expected-error @+1 {{buffer 'b' (bytes 63 to 127) overlaps buffer 'a' (bytes 0 to 64) while both are live}}
  %b = memref.view %arena[%c63][] {berth.buffer = "b"} : memref<128xi8> to memref<64xi8>
  linalg.fill ins(%byte : i8) outs(%a : memref<64xi8>)
  // expected-note @+1 {{both are live here}}
  memref.copy %a, %b : memref<64xi8> to memref<64xi8>
  memref.dealloc %arena : memref<128xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func @in_a_gap(%byte: i8) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  call @use(%a) : (memref<64xi8>) -> ()
  call @use(%b) : (memref<64xi8>) -> ()
  linalg.fill ins(%byte : i8) outs(%a : memref<64xi8>)
  call @use(%a) : (memref<64xi8>) -> ()
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func @one_store_makes_no_gap(%byte: i8) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-note @+1 {{buffer 'a' is placed here}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  // expected-error @+1 {{overlaps buffer 'a'}}
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  call @use(%a) : (memref<64xi8>) -> ()
  // expected-note @+1 {{both are live here}}
  call @use(%b) : (memref<64xi8>) -> ()
  memref.store %byte, %a[%c0] : memref<64xi8>
  call @use(%a) : (memref<64xi8>) -> ()
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func @on_opposite_branches(%which: i1) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  scf.if %which {
    func.call @use(%a) : (memref<64xi8>) -> ()
  } else {
    func.call @use(%b) : (memref<64xi8>) -> ()
  }
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func @live_round_the_loop(%byte: i8) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-note @+1 {{buffer 'a' is placed here}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  // expected-error @+1 {{overlaps buffer 'a'}}
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  affine.for %i = 0 to 4 {
    func.call @use(%a) : (memref<64xi8>) -> ()
    // expected-note @+1 {{both are live here}}
    linalg.fill ins(%byte : i8) outs(%b : memref<64xi8>)
  }
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func private @same(%x: memref<64xi8>) -> memref<64xi8> {
  return %x : memref<64xi8>
}
func.func @live_through_a_returned_argument() {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-note @+1 {{buffer 'a' is placed here}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
  // expected-error @+1 {{overlaps buffer 'a'}}
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<64xi8> to memref<64xi8>
  %back = call @same(%a) : (memref<64xi8>) -> memref<64xi8>
  // expected-note @+1 {{both are live here}}
  call @use(%b) : (memref<64xi8>) -> ()
  call @use(%back) : (memref<64xi8>) -> ()
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func @with_its_own_next_instance(%first: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  %last = affine.for %i = 0 to 4 iter_args(%old = %first) -> memref<64xi8> {
    // expected-error @+1 {{buffer 'a' overlaps its own next instance while both are live}}
    %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
    // expected-note @+1 {{this uses the earlier instance}}
    memref.copy %old, %a : memref<64xi8> to memref<64xi8>
    affine.yield %a : memref<64xi8>
  }
  memref.dealloc %arena : memref<64xi8>
  return
}

// -----

func.func private @use(memref<64xi8>)
func.func @with_a_parallel_iteration() {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-note @+1 {{the regions of this op may run at the same time}}
  scf.forall (%i) in (4) {
    // expected-error @+1 {{buffer 'a' has one place, but several of its instances may be live at once}}
    %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<64xi8>
    func.call @use(%a) : (memref<64xi8>) -> ()
  }
  memref.dealloc %arena : memref<64xi8>
  return
}
