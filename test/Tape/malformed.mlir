// Each malformed op is an error at that op.

// RUN: berth-opt --berth-compile --split-input-file --verify-diagnostics %s -o %t

func.func @main() {
  // expected-error @below {{this 'enzyme.init' does not have the operands, results and types of Enzyme's op}}
  %c = "enzyme.init"() : () -> i32
  return
}

// -----

func.func @main(%c: !enzyme.Cache<i32>, %x: f32) {
  // expected-error @below {{this 'enzyme.push' does not have the operands, results and types of Enzyme's op}}
  "enzyme.push"(%c, %x) : (!enzyme.Cache<i32>, f32) -> ()
  return
}

// -----

func.func @main(%c: !enzyme.Cache<i32>) {
  // expected-error @below {{this 'enzyme.pop' does not have the operands, results and types of Enzyme's op}}
  "enzyme.pop"(%c) : (!enzyme.Cache<i32>) -> ()
  return
}

// -----

func.func @main(%g: !enzyme.Gradient<i32>) {
  // expected-error @below {{this 'enzyme.pop' does not have the operands, results and types of Enzyme's op}}
  %x = "enzyme.pop"(%g) : (!enzyme.Gradient<i32>) -> i32
  return
}

// -----

func.func @main() {
  // expected-error @below {{this 'enzyme.set' does not have the operands, results and types of Enzyme's op}}
  "enzyme.set"() : () -> ()
  return
}

// -----

func.func @main(%c: !enzyme.Cache<i32>) {
  // expected-error @below {{this 'enzyme.get' does not have the operands, results and types of Enzyme's op}}
  %x = "enzyme.get"(%c) : (!enzyme.Cache<i32>) -> i32
  return
}

// -----

func.func @main(%x: i32) {
  // expected-error @below {{this 'enzyme.addTo' does not have the operands, results and types of Enzyme's op}}
  "enzyme.addTo"(%x) : (i32) -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{this 'enzyme.genericAdjoint' does not have the operands, results and types of Enzyme's op}}
  "enzyme.genericAdjoint"() : () -> ()
  return
}

// -----

func.func @main(%x: i32, %m: memref<2xi32>) {
  // expected-error @below {{this 'enzyme.genericAdjoint' does not have the operands, results and types of Enzyme's op}}
  "enzyme.genericAdjoint"(%m) ({
    "enzyme.addTo"(%x) : (i32) -> ()
  }) {indexing_maps = [], iterator_types = ["parallel"]} : (memref<2xi32>) -> ()
  return
}

// -----

func.func @main(%x: i32, %m: memref<2xi32>) {
  // expected-error @below {{this 'enzyme.genericAdjoint' does not have the operands, results and types of Enzyme's op}}
  "enzyme.genericAdjoint"(%m) ({
    "enzyme.addTo"(%x) : (i32) -> ()
  }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["sideways"]} : (memref<2xi32>) -> ()
  return
}

// -----

func.func @main(%x: f32, %m: memref<2xi32>) {
  // expected-error @below {{this 'enzyme.genericAdjoint' does not have the operands, results and types of Enzyme's op}}
  "enzyme.genericAdjoint"(%m) ({
    "enzyme.addTo"(%x) : (f32) -> ()
  }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} : (memref<2xi32>) -> ()
  return
}

// -----

func.func @main(%x: i32, %m: memref<2xi32>) {
  // expected-error @below {{op}}
  "enzyme.genericAdjoint"(%m) ({
    "enzyme.addTo"(%x) : (i32) -> ()
  }) {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel"]} : (memref<2xi32>) -> ()
  return
}

// -----

func.func @main(%x: i32, %m: memref<2xi32>) {
  // expected-error @below {{op}}
  %r = "enzyme.genericAdjoint"(%m) ({
    "enzyme.addTo"(%x) : (i32) -> ()
  }) {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} : (memref<2xi32>) -> i32
  return
}

// -----

func.func @main(%x: i32) {
  // expected-error @below {{op}}
  "enzyme.genericAdjoint"(%x) ({
    "enzyme.addTo"(%x) : (i32) -> ()
  }) {indexing_maps = [affine_map<(i) -> ()>], iterator_types = ["parallel"]} : (i32) -> ()
  return
}

// -----

func.func @main(%t: !berth.tape<tensor<*xf32>>, %x: tensor<*xf32>) {
  // expected-error @below {{a tape cannot hold}}
  berth.tape.push %t, %x : !berth.tape<tensor<*xf32>>
  return
}

// -----

func.func @main(%t: !berth.tape<i32>, %x: f32) {
  // expected-error @below {{the value has the type of the tape's}}
  "berth.tape.push"(%t, %x) : (!berth.tape<i32>, f32) -> ()
  return
}
