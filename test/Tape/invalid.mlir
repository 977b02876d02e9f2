// What the parser and the verifiers refuse, and what no tape can hold.

// RUN: berth-opt %s --berth-compile --split-input-file --verify-diagnostics -o %t

// expected-error @+2 {{expected non-function type}}
// expected-error @+1 {{failed to parse Berth_TapeType parameter 'valueType'}}
func.func private @of_nothing(!berth.tape<>)

// -----

func.func @main() {
  // expected-error @below {{result #0 must be tape, but got 'i32'}}
  %tape = "berth.tape.create"() : () -> i32
  return
}

// -----

func.func @main(%m: memref<i32>, %x: i32) {
  // expected-error @below {{operand #0 must be tape, but got 'memref<i32>'}}
  "berth.tape.push"(%m, %x) : (memref<i32>, i32) -> ()
  return
}

// -----

func.func @main(%m: memref<i32>, %x: i32) {
  // expected-error @below {{'tape' must be tape, but got 'memref<i32>'}}
  berth.tape.push %m, %x : memref<i32>
  return
}

// -----

func.func @main(%m: memref<i32>) {
  // expected-error @below {{'tape' must be tape, but got 'memref<i32>'}}
  %x = berth.tape.pop %m : memref<i32>
  return
}

// -----

func.func @main(%tape: !berth.tape<memref<?xi32>>) {
  // expected-error @below {{the value has the type of the tape's}}
  %x = "berth.tape.pop"(%tape) : (!berth.tape<memref<?xi32>>) -> memref<2xi32>
  return
}

// -----

func.func @main(%tape: !berth.tape<memref<*xf32>>) {
  // expected-error @below {{a tape cannot hold 'memref<*xf32>'}}
  %x = berth.tape.pop %tape : !berth.tape<memref<*xf32>>
  return
}

// -----

func.func @main(%tape: !berth.tape<tuple<i32, f32>>) {
  // expected-error @below {{a tape cannot hold 'tuple<i32, f32>'}}
  %x = berth.tape.pop %tape : !berth.tape<tuple<i32, f32>>
  return
}
