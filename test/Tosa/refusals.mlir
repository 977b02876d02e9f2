// What cannot be lowered is named, with the reason.

// RUN: berth-opt --berth-bufferize --split-input-file --verify-diagnostics %s -o /dev/null

func.func @custom(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{cannot lower 'tosa.custom': only its author knows what it computes}}
  %y = tosa.custom %x {operator_name = "beep", domain_name = "acme", implementation_attrs = ""}
      : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{cannot lower 'tosa.exp': an operand has no rank}}
  %y = tosa.exp %x : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @unranked_condition(%test: tensor<*xi1>) {
  // expected-error @+1 {{the condition of 'tosa.cond_if' has no rank}}
  "tosa.cond_if"(%test) ({ "tosa.yield"() : () -> () }, { "tosa.yield"() : () -> () })
      : (tensor<*xi1>) -> ()
  return
}

// -----

func.func @block_scaled(%x: tensor<32xf8E5M2>, %scale: tensor<1xf8E8M0FNU>) -> tensor<32xf32> {
  // expected-error @+1 {{cannot lower 'tosa.cast_from_block_scaled': MLIR 22 has no lowering for it}}
  %y = tosa.cast_from_block_scaled %x, %scale {block_size = #tosa.block_size<BLOCK_SIZE_32>}
      : (tensor<32xf8E5M2>, tensor<1xf8E8M0FNU>) -> tensor<32xf32>
  return %y : tensor<32xf32>
}

// -----

func.func @wrong_kind_of_element(%x: tensor<4xi32>) -> tensor<4xi32> {
  // expected-error @+1 {{cannot lower 'tosa.exp': MLIR 22 has no lowering for it with the types '(tensor<4xi32>) -> tensor<4xi32>'}}
  %y = tosa.exp %x : (tensor<4xi32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// -----

func.func @element_without_layout(%x: tensor<4x!tosa.mxint8>) -> tensor<4x!tosa.mxint8> {
  // expected-error @+1 {{no lowering for elements of type '!tosa.mxint8'}}
  %y = tosa.reverse %x {axis = 0 : i32} : (tensor<4x!tosa.mxint8>) -> tensor<4x!tosa.mxint8>
  return %y : tensor<4x!tosa.mxint8>
}

// -----

func.func @two_sizes_at_run_time(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %rows = tosa.dim %x {axis = 0 : i32} : (tensor<?x?xf32>) -> !tosa.shape<1>
  %columns = tosa.dim %x {axis = 1 : i32} : (tensor<?x?xf32>) -> !tosa.shape<1>
  %shape = tosa.concat_shape %columns, %rows : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  // expected-error @+1 {{cannot lower 'tosa.reshape': it takes a shape that cannot be computed before the program runs}}
  %y = tosa.reshape %x, %shape : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----

func.func @unknown_multiple(%x: tensor<2xf32>) -> tensor<?xf32> {
  %times = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @+1 {{cannot lower 'tosa.tile': nothing says how often to repeat axis 0}}
  %y = tosa.tile %x, %times : (tensor<2xf32>, !tosa.shape<1>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// expected-error @+1 {{'tosa.variable' needs static sizes}}
tosa.variable @grows : tensor<?xf32>

// -----

!q = !quant.uniform<i8:f32, 0.5>
func.func @dequantize(%x: tensor<*x!q>) -> tensor<*xf32> {
  // expected-error @+1 {{cannot lower 'quant.dcast': it needs a rank and a !quant.uniform type}}
  %y = quant.dcast %x : tensor<*x!q> to tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @wrong_once_ranked(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %a = tosa.abs %x : (tensor<2x3xf32>) -> tensor<*xf32>
  // expected-error @+1 {{to be larger than reduce axis (5)}}
  %y = tosa.reduce_max %a {axis = 5 : i32} : (tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
