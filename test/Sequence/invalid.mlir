// What the verifiers of the types and of the ops refuse.

// RUN: berth-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{the elements of a sequence cannot have an encoding}}
func.func private @encoded(!berth.seq<tensor<2xf32, "packed">>)

// -----

// expected-error @below {{the elements of a sequence must be tensors of numbers, not of '!berth.seq<tensor<f32>>'}}
func.func private @nested(!berth.slots<tensor<2x!berth.seq<tensor<f32>>>>)

// -----

// expected-error @+2 {{invalid kind of type specified}}
// expected-error @+1 {{failed to parse Berth_SeqType parameter 'elementType'}}
func.func private @of_memrefs(!berth.seq<memref<2xf32>>)

// -----

func.func @construct_of_another_size(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has an element of type 'tensor<3xf32>', which no element of '!berth.seq<tensor<2xf32>>' can have}}
  %s = berth.seq.construct %a, %b : (tensor<2xf32>, tensor<3xf32>) -> !berth.seq<tensor<2xf32>>
  return
}

// -----

func.func @insert_of_another_scalar(%s: !berth.seq<tensor<2xf32>>, %t: tensor<2xi32>) {
  // expected-error @below {{has an element of type 'tensor<2xi32>', which no element}}
  %more = berth.seq.insert %t into %s : tensor<2xi32> into !berth.seq<tensor<2xf32>>
  return
}

// -----

func.func @store_of_another_rank(%r: !berth.slots<tensor<2xf32>>, %m: memref<2x1xf32>, %p: index) {
  // expected-error @below {{has an element of type 'memref<2x1xf32>', which no element}}
  berth.seq.store %m into %r[%p] : memref<2x1xf32> into !berth.slots<tensor<2xf32>>
  return
}

// -----

func.func @insert_without_strides(%s: !berth.seq<tensor<2xf32>>, %m: memref<2xf32, affine_map<(i) -> (i floordiv 2)>>) {
  // expected-error @below {{needs a strided memref, not 'memref<2xf32, affine_map}}
  %more = berth.seq.insert %m into %s : memref<2xf32, affine_map<(i) -> (i floordiv 2)>> into !berth.seq<tensor<2xf32>>
  return
}

// -----

func.func @insert_without_rank(%s: !berth.seq<tensor<*xf32>>, %t: tensor<*xf32>) {
  // expected-error @below {{operand #0 must be ranked tensor}}
  %more = berth.seq.insert %t into %s : tensor<*xf32> into !berth.seq<tensor<*xf32>>
  return
}

// -----

func.func @erase_from_slots(%r: !berth.slots<tensor<2xf32>>) {
  // expected-error @below {{operand #0 must be sequence}}
  %fewer = "berth.seq.erase"(%r) : (!berth.slots<tensor<2xf32>>) -> !berth.slots<tensor<2xf32>>
  return
}

// -----

func.func @store_into_a_value(%s: !berth.seq<tensor<2xf32>>, %t: tensor<2xf32>, %p: index) {
  // expected-error @below {{operand #1 must be slots}}
  "berth.seq.store"(%t, %s, %p) : (tensor<2xf32>, !berth.seq<tensor<2xf32>>, index) -> ()
  return
}

// -----

func.func @at_of_another_size(%s: !berth.seq<tensor<2xf32>>, %p: index) {
  // expected-error @below {{has an element of type 'tensor<3xf32>', which no element}}
  %t = berth.seq.at %s[%p] : !berth.seq<tensor<2xf32>> -> tensor<3xf32>
  return
}

// -----

func.func @at_with_a_layout(%s: !berth.seq<tensor<2xf32>>, %p: index) {
  // expected-error @below {{cannot give a layout, a memory space or an encoding, as in 'memref<2xf32, strided<[2]>>'}}
  %m = berth.seq.at %s[%p] : !berth.seq<tensor<2xf32>> -> memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @at_in_a_memory_space(%s: !berth.seq<tensor<2xf32>>, %p: index) {
  // expected-error @below {{cannot give a layout, a memory space or an encoding, as in 'memref<2xf32, 1>'}}
  %m = berth.seq.at %s[%p] : !berth.seq<tensor<2xf32>> -> memref<2xf32, 1>
  return
}

// -----

func.func @concat_with_an_encoding(%s: !berth.seq<tensor<2xf32>>) {
  // expected-error @below {{cannot give a layout, a memory space or an encoding}}
  %t = berth.seq.concat %s axis 0 : !berth.seq<tensor<2xf32>> -> tensor<?xf32, "packed">
  return
}

// -----

func.func @concat_after_the_last_axis(%s: !berth.seq<tensor<2xf32>>) {
  // expected-error @below {{has axis 1, which rank 1 lacks}}
  %t = berth.seq.concat %s axis 1 : !berth.seq<tensor<2xf32>> -> tensor<?xf32>
  return
}

// -----

func.func @stack_before_the_first_axis(%s: !berth.seq<tensor<2xf32>>) {
  // expected-error @below {{has axis -3, which rank 2 lacks}}
  %t = berth.seq.concat %s axis -3 stack : !berth.seq<tensor<2xf32>> -> tensor<?x2xf32>
  return
}

// -----

func.func @stack_of_another_size(%s: !berth.seq<tensor<2xf32>>) {
  // expected-error @below {{has an element of type 'tensor<3xf32>', which no element}}
  %t = berth.seq.concat %s axis 0 stack : !berth.seq<tensor<2xf32>> -> tensor<?x3xf32>
  return
}

// -----

func.func @split_of_a_scalar(%t: tensor<f32>) {
  // expected-error @below {{has axis 0, which rank 0 lacks}}
  %s = berth.seq.split %t axis 0 : (tensor<f32>) -> !berth.seq<tensor<*xf32>>
  return
}

// -----

func.func @squeeze_with_a_size(%t: tensor<4x2xf32>, %k: index) {
  // expected-error @below {{can only squeeze pieces of size 1; leave out 'by'}}
  %s = berth.seq.split %t by %k axis 0 squeeze : (tensor<4x2xf32>, index) -> !berth.seq<tensor<2xf32>>
  return
}

// -----

func.func @split_into_another_size(%t: tensor<4xf32>) {
  // expected-error @below {{has an element of type 'tensor<1xf32>', which no element}}
  %s = berth.seq.split %t axis 0 : (tensor<4xf32>) -> !berth.seq<tensor<2xf32>>
  return
}
