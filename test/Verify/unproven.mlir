// What the verifier can neither prove nor refute is a warning, and not a fault.

// RUN: berth-opt --berth-verify --allow-unregistered-dialect --verify-diagnostics %s -o /dev/null
// RUN: berth verify --allow-unregistered-dialect %s 2>&1 | FileCheck %s
// CHECK: checked {{[0-9]+}} buffers: no fault found; 6 unproven

func.func @offset_from_memory(%table: memref<index>) {
  %offset = memref.load %table[] : memref<index>
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-warning-re @+1 {{unproven: {{.*}}buffer 'a'}}
  %a = memref.view %arena[%offset][] {berth.buffer = "a"} : memref<64xi8> to memref<4xi8>
  memref.dealloc %arena : memref<64xi8>
  return
}

func.func @arena_used_whole(%byte: i8) {
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-warning @+1 {{unproven: this op uses an arena other than through a 'memref.view'}}
  linalg.fill ins(%byte : i8) outs(%arena : memref<64xi8>)
  memref.dealloc %arena : memref<64xi8>
  return
}

func.func @escape(%table: memref<memref<4xi8>>) {
  // expected-warning @+1 {{unproven: buffer 'a' cannot be followed to its end}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  // expected-note @+1 {{it escapes here}}
  memref.store %a, %table[] : memref<memref<4xi8>>
  return
}

func.func @own_free_under_a_condition(%owned: i1) {
  // expected-warning @+1 {{unproven: the buffer of this 'memref.alloc' leaks}}
  %a = memref.alloc() : memref<4xi8>
  // expected-note @+1 {{a path through here}}
  scf.if %owned {
    memref.dealloc %a : memref<4xi8>
  }
  return
}

func.func @unknown_region() {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<64xi8>
  // expected-note @+1 {{the regions of this op may run at the same time}}
  "acme.launch"() ({
    // expected-warning @+1 {{unproven: buffer 'a' has one place}}
    %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<64xi8> to memref<4xi8>
    "acme.end"() : () -> ()
  }) : () -> ()
  memref.dealloc %arena : memref<64xi8>
  return
}

// Each of the results may be the buffer or not, which makes 2^12 cases.
!m = memref<4xi8>
func.func @too_many_paths() {
  // expected-warning @+1 {{unproven: buffer 'a' can take too many paths to follow}}
  %a = memref.alloc() {berth.buffer = "a"} : !m
  // expected-note @+1 {{the check stopped here}}
  %parts:12 = "acme.split"(%a) : (!m) -> (!m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m)
  memref.dealloc %a {berth.free} : !m
  return
}
