// Each heap buffer is freed once, after its last use, and nothing else is.

// RUN: berth-opt --berth-verify --verify-diagnostics %s -o /dev/null

func.func private @use(memref<4xi8>)
func.func private @give() -> memref<4xi8>

func.func @returned() -> memref<4xi8> {
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  return %a : memref<4xi8>
}

func.func @freed_on_each_path(%which: i1) {
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  scf.if %which {
    memref.dealloc %a {berth.free} : memref<4xi8>
  } else {
    memref.dealloc %a {berth.free} : memref<4xi8>
  }
  return
}

func.func @leak() {
  // expected-error @+1 {{buffer 'a' leaks}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  // expected-note @+1 {{a path through here neither frees nor returns it}}
  call @use(%a) : (memref<4xi8>) -> ()
  return
}

func.func @leak_on_one_path(%which: i1) {
  // expected-error @+1 {{buffer 'a' leaks}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  // expected-note @+1 {{a path through here}}
  scf.if %which {
    memref.dealloc %a {berth.free} : memref<4xi8>
  }
  return
}

func.func @leak_of_the_arena() {
  // expected-error @+2 {{the arena leaks}}
  // expected-note @+1 {{a path through here}}
  %arena = memref.alloc() {berth.arena} : memref<4xi8>
  return
}

func.func @leak_of_what_a_call_hands_over() {
  // expected-error @+2 {{the buffer of this 'func.call' leaks}}
  // expected-note @+1 {{a path through here}}
  %a = call @give() : () -> memref<4xi8>
  return
}

func.func @double_free_through_a_cast() {
  // expected-error @+1 {{buffer 'a' is freed twice}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  %same = memref.cast %a : memref<4xi8> to memref<?xi8>
  memref.dealloc %a {berth.free} : memref<4xi8>
  // expected-note @+1 {{this is the second free}}
  memref.dealloc %same {berth.free} : memref<?xi8>
  return
}

func.func @use_after_free() {
  // expected-error @+1 {{buffer 'a' is used after it is freed}}
  %a = memref.alloc() {berth.buffer = "a"} : memref<4xi8>
  memref.dealloc %a {berth.free} : memref<4xi8>
  // expected-note @+1 {{this is the use}}
  call @use(%a) : (memref<4xi8>) -> ()
  return
}

func.func @view_returned_from_a_freed_arena() -> memref<4xi8> {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{the arena is used after it is freed}}
  %arena = memref.alloc() {berth.arena} : memref<4xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<4xi8> to memref<4xi8>
  memref.dealloc %arena {berth.free} : memref<4xi8>
  // expected-note @+1 {{this is the use}}
  return %a : memref<4xi8>
}

func.func @free_of_a_view() {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() {berth.arena} : memref<4xi8>
  // expected-error @+1 {{buffer 'a' is freed, though it is not a heap buffer of this function}}
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<4xi8> to memref<4xi8>
  // expected-note @+1 {{this is the free}}
  memref.dealloc %a : memref<4xi8>
  memref.dealloc %arena {berth.free} : memref<4xi8>
  return
}

func.func @free_of_the_stack() {
  // expected-error @+1 {{the buffer of this 'memref.alloca' is freed, though}}
  %a = memref.alloca() : memref<4xi8>
  // expected-note @+1 {{this is the free}}
  memref.dealloc %a : memref<4xi8>
  return
}

// The program may free what it is given, but Berth must not.
func.func @own_free_of_an_argument(%a: memref<4xi8>) {
  memref.dealloc %a : memref<4xi8>
  return
}

// expected-error @+1 {{argument 0 is freed, though}}
func.func @berths_free_of_an_argument(%a: memref<4xi8>) {
  // expected-note @+1 {{this is the free}}
  memref.dealloc %a {berth.free} : memref<4xi8>
  return
}
