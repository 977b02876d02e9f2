// RUN: berth-opt --berth-bufferize --allow-unregistered-dialect --split-input-file \
// RUN:   --verify-diagnostics %s -o /dev/null

func.func @unknown_op_on_tensors(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'acme.relu' works on tensors but cannot be bufferized; lower it to TOSA, linalg or memrefs first}}
  %y = "acme.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

func.func @known_op_without_the_interface(%x: tensor<*xf32>) -> tensor<*xi32> {
  // expected-error @+1 {{'tensor.bitcast' works on tensors but cannot be bufferized}}
  %y = tensor.bitcast %x : tensor<*xf32> to tensor<*xi32>
  return %y : tensor<*xi32>
}

// -----

func.func @unranked_argument_returned(%x: memref<*xf32>) -> memref<*xf32> {
  // expected-warning @+1 {{result 0 may not be an allocation of its own, and 'memref<*xf32>' cannot be copied into one}}
  return %x : memref<*xf32>
}
