// MobileNetV2 at width 1.0: a 224x224 RGB image in, 1000 logits out. f32, NHWC.
// Each batch norm is folded into the convolution before it, and the weights are elided.
// Every op has a tensor.empty of its own.
//
// Sandler, Howard, Zhu, Zhmoginov and Chen, "MobileNetV2: Inverted Residuals and Linear
// Bottlenecks", CVPR 2018.
//
// Written by examples/generate.py; do not edit.

#each2 = affine_map<(d0, d1) -> (d0, d1)>
#each4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#per_channel2 = affine_map<(d0, d1) -> (d1)>
#per_channel4 = affine_map<(d0, d1, d2, d3) -> (d3)>

func.func @forward(%image: tensor<1x224x224x3xf32>) -> tensor<1x1000xf32> {
  %zero = arith.constant 0.0 : f32
  %stem.pad = tensor.pad %image low[0, 0, 0, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x224x224x3xf32> to tensor<1x225x225x3xf32> loc("stem/pad"("examples/mobilenet_v2.mlir":17:15))
  %stem.filter = arith.constant dense_resource<elided_0> : tensor<3x3x3x32xf32>
  %stem.conv_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("stem/conv_empty"("examples/mobilenet_v2.mlir":22:22))
  %stem.conv_zero = linalg.fill ins(%zero : f32) outs(%stem.conv_empty : tensor<1x112x112x32xf32>) -> tensor<1x112x112x32xf32> loc("stem/conv_zero"("examples/mobilenet_v2.mlir":23:21))
  %stem.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%stem.pad, %stem.filter : tensor<1x225x225x3xf32>, tensor<3x3x3x32xf32>) outs(%stem.conv_zero : tensor<1x112x112x32xf32>) -> tensor<1x112x112x32xf32> loc("stem/conv"("examples/mobilenet_v2.mlir":24:16))
  %stem.bias = arith.constant dense_resource<elided_1> : tensor<32xf32>
  %stem.biased_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("stem/biased_empty"("examples/mobilenet_v2.mlir":27:24))
  %stem.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%stem.conv, %stem.bias : tensor<1x112x112x32xf32>, tensor<32xf32>) outs(%stem.biased_empty : tensor<1x112x112x32xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x32xf32> loc("stem/biased"("examples/mobilenet_v2.mlir":28:18))
  %six = arith.constant 6.0 : f32
  %stem.relu6_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("stem/relu6_empty"("examples/mobilenet_v2.mlir":35:23))
  %stem.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%stem.biased : tensor<1x112x112x32xf32>) outs(%stem.relu6_empty : tensor<1x112x112x32xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x32xf32> loc("stem/relu6"("examples/mobilenet_v2.mlir":36:17))
  %block0.depthwise.pad = tensor.pad %stem.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x112x112x32xf32> to tensor<1x114x114x32xf32> loc("block0/depthwise/pad"("examples/mobilenet_v2.mlir":43:27))
  %block0.depthwise.filter = arith.constant dense_resource<elided_2> : tensor<3x3x32xf32>
  %block0.depthwise.conv_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("block0/depthwise/conv_empty"("examples/mobilenet_v2.mlir":48:34))
  %block0.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block0.depthwise.conv_empty : tensor<1x112x112x32xf32>) -> tensor<1x112x112x32xf32> loc("block0/depthwise/conv_zero"("examples/mobilenet_v2.mlir":49:33))
  %block0.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block0.depthwise.pad, %block0.depthwise.filter : tensor<1x114x114x32xf32>, tensor<3x3x32xf32>) outs(%block0.depthwise.conv_zero : tensor<1x112x112x32xf32>) -> tensor<1x112x112x32xf32> loc("block0/depthwise/conv"("examples/mobilenet_v2.mlir":50:28))
  %block0.depthwise.bias = arith.constant dense_resource<elided_3> : tensor<32xf32>
  %block0.depthwise.biased_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("block0/depthwise/biased_empty"("examples/mobilenet_v2.mlir":53:36))
  %block0.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block0.depthwise.conv, %block0.depthwise.bias : tensor<1x112x112x32xf32>, tensor<32xf32>) outs(%block0.depthwise.biased_empty : tensor<1x112x112x32xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x32xf32> loc("block0/depthwise/biased"("examples/mobilenet_v2.mlir":54:30))
  %block0.depthwise.relu6_empty = tensor.empty() : tensor<1x112x112x32xf32> loc("block0/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":60:35))
  %block0.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block0.depthwise.biased : tensor<1x112x112x32xf32>) outs(%block0.depthwise.relu6_empty : tensor<1x112x112x32xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x32xf32> loc("block0/depthwise/relu6"("examples/mobilenet_v2.mlir":61:29))
  %block0.project.filter = arith.constant dense_resource<elided_4> : tensor<1x1x32x16xf32>
  %block0.project.conv_empty = tensor.empty() : tensor<1x112x112x16xf32> loc("block0/project/conv_empty"("examples/mobilenet_v2.mlir":69:32))
  %block0.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block0.project.conv_empty : tensor<1x112x112x16xf32>) -> tensor<1x112x112x16xf32> loc("block0/project/conv_zero"("examples/mobilenet_v2.mlir":70:31))
  %block0.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block0.depthwise.relu6, %block0.project.filter : tensor<1x112x112x32xf32>, tensor<1x1x32x16xf32>) outs(%block0.project.conv_zero : tensor<1x112x112x16xf32>) -> tensor<1x112x112x16xf32> loc("block0/project/conv"("examples/mobilenet_v2.mlir":71:26))
  %block0.project.bias = arith.constant dense_resource<elided_5> : tensor<16xf32>
  %block0.project.biased_empty = tensor.empty() : tensor<1x112x112x16xf32> loc("block0/project/biased_empty"("examples/mobilenet_v2.mlir":74:34))
  %block0.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block0.project.conv, %block0.project.bias : tensor<1x112x112x16xf32>, tensor<16xf32>) outs(%block0.project.biased_empty : tensor<1x112x112x16xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x16xf32> loc("block0/project/biased"("examples/mobilenet_v2.mlir":75:28))
  %block1.expand.filter = arith.constant dense_resource<elided_6> : tensor<1x1x16x96xf32>
  %block1.expand.conv_empty = tensor.empty() : tensor<1x112x112x96xf32> loc("block1/expand/conv_empty"("examples/mobilenet_v2.mlir":82:31))
  %block1.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block1.expand.conv_empty : tensor<1x112x112x96xf32>) -> tensor<1x112x112x96xf32> loc("block1/expand/conv_zero"("examples/mobilenet_v2.mlir":83:30))
  %block1.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block0.project.biased, %block1.expand.filter : tensor<1x112x112x16xf32>, tensor<1x1x16x96xf32>) outs(%block1.expand.conv_zero : tensor<1x112x112x96xf32>) -> tensor<1x112x112x96xf32> loc("block1/expand/conv"("examples/mobilenet_v2.mlir":84:25))
  %block1.expand.bias = arith.constant dense_resource<elided_7> : tensor<96xf32>
  %block1.expand.biased_empty = tensor.empty() : tensor<1x112x112x96xf32> loc("block1/expand/biased_empty"("examples/mobilenet_v2.mlir":87:33))
  %block1.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block1.expand.conv, %block1.expand.bias : tensor<1x112x112x96xf32>, tensor<96xf32>) outs(%block1.expand.biased_empty : tensor<1x112x112x96xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x96xf32> loc("block1/expand/biased"("examples/mobilenet_v2.mlir":88:27))
  %block1.expand.relu6_empty = tensor.empty() : tensor<1x112x112x96xf32> loc("block1/expand/relu6_empty"("examples/mobilenet_v2.mlir":94:32))
  %block1.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block1.expand.biased : tensor<1x112x112x96xf32>) outs(%block1.expand.relu6_empty : tensor<1x112x112x96xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x112x112x96xf32> loc("block1/expand/relu6"("examples/mobilenet_v2.mlir":95:26))
  %block1.depthwise.pad = tensor.pad %block1.expand.relu6 low[0, 0, 0, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x112x112x96xf32> to tensor<1x113x113x96xf32> loc("block1/depthwise/pad"("examples/mobilenet_v2.mlir":102:27))
  %block1.depthwise.filter = arith.constant dense_resource<elided_8> : tensor<3x3x96xf32>
  %block1.depthwise.conv_empty = tensor.empty() : tensor<1x56x56x96xf32> loc("block1/depthwise/conv_empty"("examples/mobilenet_v2.mlir":107:34))
  %block1.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block1.depthwise.conv_empty : tensor<1x56x56x96xf32>) -> tensor<1x56x56x96xf32> loc("block1/depthwise/conv_zero"("examples/mobilenet_v2.mlir":108:33))
  %block1.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%block1.depthwise.pad, %block1.depthwise.filter : tensor<1x113x113x96xf32>, tensor<3x3x96xf32>) outs(%block1.depthwise.conv_zero : tensor<1x56x56x96xf32>) -> tensor<1x56x56x96xf32> loc("block1/depthwise/conv"("examples/mobilenet_v2.mlir":109:28))
  %block1.depthwise.bias = arith.constant dense_resource<elided_9> : tensor<96xf32>
  %block1.depthwise.biased_empty = tensor.empty() : tensor<1x56x56x96xf32> loc("block1/depthwise/biased_empty"("examples/mobilenet_v2.mlir":112:36))
  %block1.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block1.depthwise.conv, %block1.depthwise.bias : tensor<1x56x56x96xf32>, tensor<96xf32>) outs(%block1.depthwise.biased_empty : tensor<1x56x56x96xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x96xf32> loc("block1/depthwise/biased"("examples/mobilenet_v2.mlir":113:30))
  %block1.depthwise.relu6_empty = tensor.empty() : tensor<1x56x56x96xf32> loc("block1/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":119:35))
  %block1.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block1.depthwise.biased : tensor<1x56x56x96xf32>) outs(%block1.depthwise.relu6_empty : tensor<1x56x56x96xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x96xf32> loc("block1/depthwise/relu6"("examples/mobilenet_v2.mlir":120:29))
  %block1.project.filter = arith.constant dense_resource<elided_10> : tensor<1x1x96x24xf32>
  %block1.project.conv_empty = tensor.empty() : tensor<1x56x56x24xf32> loc("block1/project/conv_empty"("examples/mobilenet_v2.mlir":128:32))
  %block1.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block1.project.conv_empty : tensor<1x56x56x24xf32>) -> tensor<1x56x56x24xf32> loc("block1/project/conv_zero"("examples/mobilenet_v2.mlir":129:31))
  %block1.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block1.depthwise.relu6, %block1.project.filter : tensor<1x56x56x96xf32>, tensor<1x1x96x24xf32>) outs(%block1.project.conv_zero : tensor<1x56x56x24xf32>) -> tensor<1x56x56x24xf32> loc("block1/project/conv"("examples/mobilenet_v2.mlir":130:26))
  %block1.project.bias = arith.constant dense_resource<elided_11> : tensor<24xf32>
  %block1.project.biased_empty = tensor.empty() : tensor<1x56x56x24xf32> loc("block1/project/biased_empty"("examples/mobilenet_v2.mlir":133:34))
  %block1.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block1.project.conv, %block1.project.bias : tensor<1x56x56x24xf32>, tensor<24xf32>) outs(%block1.project.biased_empty : tensor<1x56x56x24xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x24xf32> loc("block1/project/biased"("examples/mobilenet_v2.mlir":134:28))
  %block2.expand.filter = arith.constant dense_resource<elided_12> : tensor<1x1x24x144xf32>
  %block2.expand.conv_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/expand/conv_empty"("examples/mobilenet_v2.mlir":141:31))
  %block2.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block2.expand.conv_empty : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block2/expand/conv_zero"("examples/mobilenet_v2.mlir":142:30))
  %block2.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block1.project.biased, %block2.expand.filter : tensor<1x56x56x24xf32>, tensor<1x1x24x144xf32>) outs(%block2.expand.conv_zero : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block2/expand/conv"("examples/mobilenet_v2.mlir":143:25))
  %block2.expand.bias = arith.constant dense_resource<elided_13> : tensor<144xf32>
  %block2.expand.biased_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/expand/biased_empty"("examples/mobilenet_v2.mlir":146:33))
  %block2.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block2.expand.conv, %block2.expand.bias : tensor<1x56x56x144xf32>, tensor<144xf32>) outs(%block2.expand.biased_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block2/expand/biased"("examples/mobilenet_v2.mlir":147:27))
  %block2.expand.relu6_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/expand/relu6_empty"("examples/mobilenet_v2.mlir":153:32))
  %block2.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block2.expand.biased : tensor<1x56x56x144xf32>) outs(%block2.expand.relu6_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block2/expand/relu6"("examples/mobilenet_v2.mlir":154:26))
  %block2.depthwise.pad = tensor.pad %block2.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x56x56x144xf32> to tensor<1x58x58x144xf32> loc("block2/depthwise/pad"("examples/mobilenet_v2.mlir":161:27))
  %block2.depthwise.filter = arith.constant dense_resource<elided_14> : tensor<3x3x144xf32>
  %block2.depthwise.conv_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/depthwise/conv_empty"("examples/mobilenet_v2.mlir":166:34))
  %block2.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block2.depthwise.conv_empty : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block2/depthwise/conv_zero"("examples/mobilenet_v2.mlir":167:33))
  %block2.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block2.depthwise.pad, %block2.depthwise.filter : tensor<1x58x58x144xf32>, tensor<3x3x144xf32>) outs(%block2.depthwise.conv_zero : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block2/depthwise/conv"("examples/mobilenet_v2.mlir":168:28))
  %block2.depthwise.bias = arith.constant dense_resource<elided_15> : tensor<144xf32>
  %block2.depthwise.biased_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/depthwise/biased_empty"("examples/mobilenet_v2.mlir":171:36))
  %block2.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block2.depthwise.conv, %block2.depthwise.bias : tensor<1x56x56x144xf32>, tensor<144xf32>) outs(%block2.depthwise.biased_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block2/depthwise/biased"("examples/mobilenet_v2.mlir":172:30))
  %block2.depthwise.relu6_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block2/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":178:35))
  %block2.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block2.depthwise.biased : tensor<1x56x56x144xf32>) outs(%block2.depthwise.relu6_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block2/depthwise/relu6"("examples/mobilenet_v2.mlir":179:29))
  %block2.project.filter = arith.constant dense_resource<elided_16> : tensor<1x1x144x24xf32>
  %block2.project.conv_empty = tensor.empty() : tensor<1x56x56x24xf32> loc("block2/project/conv_empty"("examples/mobilenet_v2.mlir":187:32))
  %block2.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block2.project.conv_empty : tensor<1x56x56x24xf32>) -> tensor<1x56x56x24xf32> loc("block2/project/conv_zero"("examples/mobilenet_v2.mlir":188:31))
  %block2.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block2.depthwise.relu6, %block2.project.filter : tensor<1x56x56x144xf32>, tensor<1x1x144x24xf32>) outs(%block2.project.conv_zero : tensor<1x56x56x24xf32>) -> tensor<1x56x56x24xf32> loc("block2/project/conv"("examples/mobilenet_v2.mlir":189:26))
  %block2.project.bias = arith.constant dense_resource<elided_17> : tensor<24xf32>
  %block2.project.biased_empty = tensor.empty() : tensor<1x56x56x24xf32> loc("block2/project/biased_empty"("examples/mobilenet_v2.mlir":192:34))
  %block2.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block2.project.conv, %block2.project.bias : tensor<1x56x56x24xf32>, tensor<24xf32>) outs(%block2.project.biased_empty : tensor<1x56x56x24xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x24xf32> loc("block2/project/biased"("examples/mobilenet_v2.mlir":193:28))
  %block2.residual_empty = tensor.empty() : tensor<1x56x56x24xf32> loc("block2/residual_empty"("examples/mobilenet_v2.mlir":199:28))
  %block2.residual = linalg.add
      ins(%block1.project.biased, %block2.project.biased : tensor<1x56x56x24xf32>, tensor<1x56x56x24xf32>) outs(%block2.residual_empty : tensor<1x56x56x24xf32>) -> tensor<1x56x56x24xf32> loc("block2/residual"("examples/mobilenet_v2.mlir":200:22))
  %block3.expand.filter = arith.constant dense_resource<elided_18> : tensor<1x1x24x144xf32>
  %block3.expand.conv_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block3/expand/conv_empty"("examples/mobilenet_v2.mlir":203:31))
  %block3.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block3.expand.conv_empty : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block3/expand/conv_zero"("examples/mobilenet_v2.mlir":204:30))
  %block3.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block2.residual, %block3.expand.filter : tensor<1x56x56x24xf32>, tensor<1x1x24x144xf32>) outs(%block3.expand.conv_zero : tensor<1x56x56x144xf32>) -> tensor<1x56x56x144xf32> loc("block3/expand/conv"("examples/mobilenet_v2.mlir":205:25))
  %block3.expand.bias = arith.constant dense_resource<elided_19> : tensor<144xf32>
  %block3.expand.biased_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block3/expand/biased_empty"("examples/mobilenet_v2.mlir":208:33))
  %block3.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block3.expand.conv, %block3.expand.bias : tensor<1x56x56x144xf32>, tensor<144xf32>) outs(%block3.expand.biased_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block3/expand/biased"("examples/mobilenet_v2.mlir":209:27))
  %block3.expand.relu6_empty = tensor.empty() : tensor<1x56x56x144xf32> loc("block3/expand/relu6_empty"("examples/mobilenet_v2.mlir":215:32))
  %block3.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block3.expand.biased : tensor<1x56x56x144xf32>) outs(%block3.expand.relu6_empty : tensor<1x56x56x144xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x56x56x144xf32> loc("block3/expand/relu6"("examples/mobilenet_v2.mlir":216:26))
  %block3.depthwise.pad = tensor.pad %block3.expand.relu6 low[0, 0, 0, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x56x56x144xf32> to tensor<1x57x57x144xf32> loc("block3/depthwise/pad"("examples/mobilenet_v2.mlir":223:27))
  %block3.depthwise.filter = arith.constant dense_resource<elided_20> : tensor<3x3x144xf32>
  %block3.depthwise.conv_empty = tensor.empty() : tensor<1x28x28x144xf32> loc("block3/depthwise/conv_empty"("examples/mobilenet_v2.mlir":228:34))
  %block3.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block3.depthwise.conv_empty : tensor<1x28x28x144xf32>) -> tensor<1x28x28x144xf32> loc("block3/depthwise/conv_zero"("examples/mobilenet_v2.mlir":229:33))
  %block3.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%block3.depthwise.pad, %block3.depthwise.filter : tensor<1x57x57x144xf32>, tensor<3x3x144xf32>) outs(%block3.depthwise.conv_zero : tensor<1x28x28x144xf32>) -> tensor<1x28x28x144xf32> loc("block3/depthwise/conv"("examples/mobilenet_v2.mlir":230:28))
  %block3.depthwise.bias = arith.constant dense_resource<elided_21> : tensor<144xf32>
  %block3.depthwise.biased_empty = tensor.empty() : tensor<1x28x28x144xf32> loc("block3/depthwise/biased_empty"("examples/mobilenet_v2.mlir":233:36))
  %block3.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block3.depthwise.conv, %block3.depthwise.bias : tensor<1x28x28x144xf32>, tensor<144xf32>) outs(%block3.depthwise.biased_empty : tensor<1x28x28x144xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x144xf32> loc("block3/depthwise/biased"("examples/mobilenet_v2.mlir":234:30))
  %block3.depthwise.relu6_empty = tensor.empty() : tensor<1x28x28x144xf32> loc("block3/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":240:35))
  %block3.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block3.depthwise.biased : tensor<1x28x28x144xf32>) outs(%block3.depthwise.relu6_empty : tensor<1x28x28x144xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x144xf32> loc("block3/depthwise/relu6"("examples/mobilenet_v2.mlir":241:29))
  %block3.project.filter = arith.constant dense_resource<elided_22> : tensor<1x1x144x32xf32>
  %block3.project.conv_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block3/project/conv_empty"("examples/mobilenet_v2.mlir":249:32))
  %block3.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block3.project.conv_empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block3/project/conv_zero"("examples/mobilenet_v2.mlir":250:31))
  %block3.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block3.depthwise.relu6, %block3.project.filter : tensor<1x28x28x144xf32>, tensor<1x1x144x32xf32>) outs(%block3.project.conv_zero : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block3/project/conv"("examples/mobilenet_v2.mlir":251:26))
  %block3.project.bias = arith.constant dense_resource<elided_23> : tensor<32xf32>
  %block3.project.biased_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block3/project/biased_empty"("examples/mobilenet_v2.mlir":254:34))
  %block3.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block3.project.conv, %block3.project.bias : tensor<1x28x28x32xf32>, tensor<32xf32>) outs(%block3.project.biased_empty : tensor<1x28x28x32xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x32xf32> loc("block3/project/biased"("examples/mobilenet_v2.mlir":255:28))
  %block4.expand.filter = arith.constant dense_resource<elided_24> : tensor<1x1x32x192xf32>
  %block4.expand.conv_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/expand/conv_empty"("examples/mobilenet_v2.mlir":262:31))
  %block4.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block4.expand.conv_empty : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block4/expand/conv_zero"("examples/mobilenet_v2.mlir":263:30))
  %block4.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block3.project.biased, %block4.expand.filter : tensor<1x28x28x32xf32>, tensor<1x1x32x192xf32>) outs(%block4.expand.conv_zero : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block4/expand/conv"("examples/mobilenet_v2.mlir":264:25))
  %block4.expand.bias = arith.constant dense_resource<elided_25> : tensor<192xf32>
  %block4.expand.biased_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/expand/biased_empty"("examples/mobilenet_v2.mlir":267:33))
  %block4.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block4.expand.conv, %block4.expand.bias : tensor<1x28x28x192xf32>, tensor<192xf32>) outs(%block4.expand.biased_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block4/expand/biased"("examples/mobilenet_v2.mlir":268:27))
  %block4.expand.relu6_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/expand/relu6_empty"("examples/mobilenet_v2.mlir":274:32))
  %block4.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block4.expand.biased : tensor<1x28x28x192xf32>) outs(%block4.expand.relu6_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block4/expand/relu6"("examples/mobilenet_v2.mlir":275:26))
  %block4.depthwise.pad = tensor.pad %block4.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x28x28x192xf32> to tensor<1x30x30x192xf32> loc("block4/depthwise/pad"("examples/mobilenet_v2.mlir":282:27))
  %block4.depthwise.filter = arith.constant dense_resource<elided_26> : tensor<3x3x192xf32>
  %block4.depthwise.conv_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/depthwise/conv_empty"("examples/mobilenet_v2.mlir":287:34))
  %block4.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block4.depthwise.conv_empty : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block4/depthwise/conv_zero"("examples/mobilenet_v2.mlir":288:33))
  %block4.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block4.depthwise.pad, %block4.depthwise.filter : tensor<1x30x30x192xf32>, tensor<3x3x192xf32>) outs(%block4.depthwise.conv_zero : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block4/depthwise/conv"("examples/mobilenet_v2.mlir":289:28))
  %block4.depthwise.bias = arith.constant dense_resource<elided_27> : tensor<192xf32>
  %block4.depthwise.biased_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/depthwise/biased_empty"("examples/mobilenet_v2.mlir":292:36))
  %block4.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block4.depthwise.conv, %block4.depthwise.bias : tensor<1x28x28x192xf32>, tensor<192xf32>) outs(%block4.depthwise.biased_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block4/depthwise/biased"("examples/mobilenet_v2.mlir":293:30))
  %block4.depthwise.relu6_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block4/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":299:35))
  %block4.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block4.depthwise.biased : tensor<1x28x28x192xf32>) outs(%block4.depthwise.relu6_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block4/depthwise/relu6"("examples/mobilenet_v2.mlir":300:29))
  %block4.project.filter = arith.constant dense_resource<elided_28> : tensor<1x1x192x32xf32>
  %block4.project.conv_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block4/project/conv_empty"("examples/mobilenet_v2.mlir":308:32))
  %block4.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block4.project.conv_empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block4/project/conv_zero"("examples/mobilenet_v2.mlir":309:31))
  %block4.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block4.depthwise.relu6, %block4.project.filter : tensor<1x28x28x192xf32>, tensor<1x1x192x32xf32>) outs(%block4.project.conv_zero : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block4/project/conv"("examples/mobilenet_v2.mlir":310:26))
  %block4.project.bias = arith.constant dense_resource<elided_29> : tensor<32xf32>
  %block4.project.biased_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block4/project/biased_empty"("examples/mobilenet_v2.mlir":313:34))
  %block4.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block4.project.conv, %block4.project.bias : tensor<1x28x28x32xf32>, tensor<32xf32>) outs(%block4.project.biased_empty : tensor<1x28x28x32xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x32xf32> loc("block4/project/biased"("examples/mobilenet_v2.mlir":314:28))
  %block4.residual_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block4/residual_empty"("examples/mobilenet_v2.mlir":320:28))
  %block4.residual = linalg.add
      ins(%block3.project.biased, %block4.project.biased : tensor<1x28x28x32xf32>, tensor<1x28x28x32xf32>) outs(%block4.residual_empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block4/residual"("examples/mobilenet_v2.mlir":321:22))
  %block5.expand.filter = arith.constant dense_resource<elided_30> : tensor<1x1x32x192xf32>
  %block5.expand.conv_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/expand/conv_empty"("examples/mobilenet_v2.mlir":324:31))
  %block5.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block5.expand.conv_empty : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block5/expand/conv_zero"("examples/mobilenet_v2.mlir":325:30))
  %block5.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block4.residual, %block5.expand.filter : tensor<1x28x28x32xf32>, tensor<1x1x32x192xf32>) outs(%block5.expand.conv_zero : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block5/expand/conv"("examples/mobilenet_v2.mlir":326:25))
  %block5.expand.bias = arith.constant dense_resource<elided_31> : tensor<192xf32>
  %block5.expand.biased_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/expand/biased_empty"("examples/mobilenet_v2.mlir":329:33))
  %block5.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block5.expand.conv, %block5.expand.bias : tensor<1x28x28x192xf32>, tensor<192xf32>) outs(%block5.expand.biased_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block5/expand/biased"("examples/mobilenet_v2.mlir":330:27))
  %block5.expand.relu6_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/expand/relu6_empty"("examples/mobilenet_v2.mlir":336:32))
  %block5.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block5.expand.biased : tensor<1x28x28x192xf32>) outs(%block5.expand.relu6_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block5/expand/relu6"("examples/mobilenet_v2.mlir":337:26))
  %block5.depthwise.pad = tensor.pad %block5.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x28x28x192xf32> to tensor<1x30x30x192xf32> loc("block5/depthwise/pad"("examples/mobilenet_v2.mlir":344:27))
  %block5.depthwise.filter = arith.constant dense_resource<elided_32> : tensor<3x3x192xf32>
  %block5.depthwise.conv_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/depthwise/conv_empty"("examples/mobilenet_v2.mlir":349:34))
  %block5.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block5.depthwise.conv_empty : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block5/depthwise/conv_zero"("examples/mobilenet_v2.mlir":350:33))
  %block5.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block5.depthwise.pad, %block5.depthwise.filter : tensor<1x30x30x192xf32>, tensor<3x3x192xf32>) outs(%block5.depthwise.conv_zero : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block5/depthwise/conv"("examples/mobilenet_v2.mlir":351:28))
  %block5.depthwise.bias = arith.constant dense_resource<elided_33> : tensor<192xf32>
  %block5.depthwise.biased_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/depthwise/biased_empty"("examples/mobilenet_v2.mlir":354:36))
  %block5.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block5.depthwise.conv, %block5.depthwise.bias : tensor<1x28x28x192xf32>, tensor<192xf32>) outs(%block5.depthwise.biased_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block5/depthwise/biased"("examples/mobilenet_v2.mlir":355:30))
  %block5.depthwise.relu6_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block5/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":361:35))
  %block5.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block5.depthwise.biased : tensor<1x28x28x192xf32>) outs(%block5.depthwise.relu6_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block5/depthwise/relu6"("examples/mobilenet_v2.mlir":362:29))
  %block5.project.filter = arith.constant dense_resource<elided_34> : tensor<1x1x192x32xf32>
  %block5.project.conv_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block5/project/conv_empty"("examples/mobilenet_v2.mlir":370:32))
  %block5.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block5.project.conv_empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block5/project/conv_zero"("examples/mobilenet_v2.mlir":371:31))
  %block5.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block5.depthwise.relu6, %block5.project.filter : tensor<1x28x28x192xf32>, tensor<1x1x192x32xf32>) outs(%block5.project.conv_zero : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block5/project/conv"("examples/mobilenet_v2.mlir":372:26))
  %block5.project.bias = arith.constant dense_resource<elided_35> : tensor<32xf32>
  %block5.project.biased_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block5/project/biased_empty"("examples/mobilenet_v2.mlir":375:34))
  %block5.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block5.project.conv, %block5.project.bias : tensor<1x28x28x32xf32>, tensor<32xf32>) outs(%block5.project.biased_empty : tensor<1x28x28x32xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x32xf32> loc("block5/project/biased"("examples/mobilenet_v2.mlir":376:28))
  %block5.residual_empty = tensor.empty() : tensor<1x28x28x32xf32> loc("block5/residual_empty"("examples/mobilenet_v2.mlir":382:28))
  %block5.residual = linalg.add
      ins(%block4.residual, %block5.project.biased : tensor<1x28x28x32xf32>, tensor<1x28x28x32xf32>) outs(%block5.residual_empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32> loc("block5/residual"("examples/mobilenet_v2.mlir":383:22))
  %block6.expand.filter = arith.constant dense_resource<elided_36> : tensor<1x1x32x192xf32>
  %block6.expand.conv_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block6/expand/conv_empty"("examples/mobilenet_v2.mlir":386:31))
  %block6.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block6.expand.conv_empty : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block6/expand/conv_zero"("examples/mobilenet_v2.mlir":387:30))
  %block6.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block5.residual, %block6.expand.filter : tensor<1x28x28x32xf32>, tensor<1x1x32x192xf32>) outs(%block6.expand.conv_zero : tensor<1x28x28x192xf32>) -> tensor<1x28x28x192xf32> loc("block6/expand/conv"("examples/mobilenet_v2.mlir":388:25))
  %block6.expand.bias = arith.constant dense_resource<elided_37> : tensor<192xf32>
  %block6.expand.biased_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block6/expand/biased_empty"("examples/mobilenet_v2.mlir":391:33))
  %block6.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block6.expand.conv, %block6.expand.bias : tensor<1x28x28x192xf32>, tensor<192xf32>) outs(%block6.expand.biased_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block6/expand/biased"("examples/mobilenet_v2.mlir":392:27))
  %block6.expand.relu6_empty = tensor.empty() : tensor<1x28x28x192xf32> loc("block6/expand/relu6_empty"("examples/mobilenet_v2.mlir":398:32))
  %block6.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block6.expand.biased : tensor<1x28x28x192xf32>) outs(%block6.expand.relu6_empty : tensor<1x28x28x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x28x28x192xf32> loc("block6/expand/relu6"("examples/mobilenet_v2.mlir":399:26))
  %block6.depthwise.pad = tensor.pad %block6.expand.relu6 low[0, 0, 0, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x28x28x192xf32> to tensor<1x29x29x192xf32> loc("block6/depthwise/pad"("examples/mobilenet_v2.mlir":406:27))
  %block6.depthwise.filter = arith.constant dense_resource<elided_38> : tensor<3x3x192xf32>
  %block6.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x192xf32> loc("block6/depthwise/conv_empty"("examples/mobilenet_v2.mlir":411:34))
  %block6.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block6.depthwise.conv_empty : tensor<1x14x14x192xf32>) -> tensor<1x14x14x192xf32> loc("block6/depthwise/conv_zero"("examples/mobilenet_v2.mlir":412:33))
  %block6.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%block6.depthwise.pad, %block6.depthwise.filter : tensor<1x29x29x192xf32>, tensor<3x3x192xf32>) outs(%block6.depthwise.conv_zero : tensor<1x14x14x192xf32>) -> tensor<1x14x14x192xf32> loc("block6/depthwise/conv"("examples/mobilenet_v2.mlir":413:28))
  %block6.depthwise.bias = arith.constant dense_resource<elided_39> : tensor<192xf32>
  %block6.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x192xf32> loc("block6/depthwise/biased_empty"("examples/mobilenet_v2.mlir":416:36))
  %block6.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block6.depthwise.conv, %block6.depthwise.bias : tensor<1x14x14x192xf32>, tensor<192xf32>) outs(%block6.depthwise.biased_empty : tensor<1x14x14x192xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x192xf32> loc("block6/depthwise/biased"("examples/mobilenet_v2.mlir":417:30))
  %block6.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x192xf32> loc("block6/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":423:35))
  %block6.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block6.depthwise.biased : tensor<1x14x14x192xf32>) outs(%block6.depthwise.relu6_empty : tensor<1x14x14x192xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x192xf32> loc("block6/depthwise/relu6"("examples/mobilenet_v2.mlir":424:29))
  %block6.project.filter = arith.constant dense_resource<elided_40> : tensor<1x1x192x64xf32>
  %block6.project.conv_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block6/project/conv_empty"("examples/mobilenet_v2.mlir":432:32))
  %block6.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block6.project.conv_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block6/project/conv_zero"("examples/mobilenet_v2.mlir":433:31))
  %block6.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block6.depthwise.relu6, %block6.project.filter : tensor<1x14x14x192xf32>, tensor<1x1x192x64xf32>) outs(%block6.project.conv_zero : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block6/project/conv"("examples/mobilenet_v2.mlir":434:26))
  %block6.project.bias = arith.constant dense_resource<elided_41> : tensor<64xf32>
  %block6.project.biased_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block6/project/biased_empty"("examples/mobilenet_v2.mlir":437:34))
  %block6.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block6.project.conv, %block6.project.bias : tensor<1x14x14x64xf32>, tensor<64xf32>) outs(%block6.project.biased_empty : tensor<1x14x14x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x64xf32> loc("block6/project/biased"("examples/mobilenet_v2.mlir":438:28))
  %block7.expand.filter = arith.constant dense_resource<elided_42> : tensor<1x1x64x384xf32>
  %block7.expand.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/expand/conv_empty"("examples/mobilenet_v2.mlir":445:31))
  %block7.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block7.expand.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block7/expand/conv_zero"("examples/mobilenet_v2.mlir":446:30))
  %block7.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block6.project.biased, %block7.expand.filter : tensor<1x14x14x64xf32>, tensor<1x1x64x384xf32>) outs(%block7.expand.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block7/expand/conv"("examples/mobilenet_v2.mlir":447:25))
  %block7.expand.bias = arith.constant dense_resource<elided_43> : tensor<384xf32>
  %block7.expand.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/expand/biased_empty"("examples/mobilenet_v2.mlir":450:33))
  %block7.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block7.expand.conv, %block7.expand.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block7.expand.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block7/expand/biased"("examples/mobilenet_v2.mlir":451:27))
  %block7.expand.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/expand/relu6_empty"("examples/mobilenet_v2.mlir":457:32))
  %block7.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block7.expand.biased : tensor<1x14x14x384xf32>) outs(%block7.expand.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block7/expand/relu6"("examples/mobilenet_v2.mlir":458:26))
  %block7.depthwise.pad = tensor.pad %block7.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x384xf32> to tensor<1x16x16x384xf32> loc("block7/depthwise/pad"("examples/mobilenet_v2.mlir":465:27))
  %block7.depthwise.filter = arith.constant dense_resource<elided_44> : tensor<3x3x384xf32>
  %block7.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/depthwise/conv_empty"("examples/mobilenet_v2.mlir":470:34))
  %block7.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block7.depthwise.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block7/depthwise/conv_zero"("examples/mobilenet_v2.mlir":471:33))
  %block7.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block7.depthwise.pad, %block7.depthwise.filter : tensor<1x16x16x384xf32>, tensor<3x3x384xf32>) outs(%block7.depthwise.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block7/depthwise/conv"("examples/mobilenet_v2.mlir":472:28))
  %block7.depthwise.bias = arith.constant dense_resource<elided_45> : tensor<384xf32>
  %block7.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/depthwise/biased_empty"("examples/mobilenet_v2.mlir":475:36))
  %block7.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block7.depthwise.conv, %block7.depthwise.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block7.depthwise.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block7/depthwise/biased"("examples/mobilenet_v2.mlir":476:30))
  %block7.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block7/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":482:35))
  %block7.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block7.depthwise.biased : tensor<1x14x14x384xf32>) outs(%block7.depthwise.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block7/depthwise/relu6"("examples/mobilenet_v2.mlir":483:29))
  %block7.project.filter = arith.constant dense_resource<elided_46> : tensor<1x1x384x64xf32>
  %block7.project.conv_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block7/project/conv_empty"("examples/mobilenet_v2.mlir":491:32))
  %block7.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block7.project.conv_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block7/project/conv_zero"("examples/mobilenet_v2.mlir":492:31))
  %block7.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block7.depthwise.relu6, %block7.project.filter : tensor<1x14x14x384xf32>, tensor<1x1x384x64xf32>) outs(%block7.project.conv_zero : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block7/project/conv"("examples/mobilenet_v2.mlir":493:26))
  %block7.project.bias = arith.constant dense_resource<elided_47> : tensor<64xf32>
  %block7.project.biased_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block7/project/biased_empty"("examples/mobilenet_v2.mlir":496:34))
  %block7.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block7.project.conv, %block7.project.bias : tensor<1x14x14x64xf32>, tensor<64xf32>) outs(%block7.project.biased_empty : tensor<1x14x14x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x64xf32> loc("block7/project/biased"("examples/mobilenet_v2.mlir":497:28))
  %block7.residual_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block7/residual_empty"("examples/mobilenet_v2.mlir":503:28))
  %block7.residual = linalg.add
      ins(%block6.project.biased, %block7.project.biased : tensor<1x14x14x64xf32>, tensor<1x14x14x64xf32>) outs(%block7.residual_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block7/residual"("examples/mobilenet_v2.mlir":504:22))
  %block8.expand.filter = arith.constant dense_resource<elided_48> : tensor<1x1x64x384xf32>
  %block8.expand.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/expand/conv_empty"("examples/mobilenet_v2.mlir":507:31))
  %block8.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block8.expand.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block8/expand/conv_zero"("examples/mobilenet_v2.mlir":508:30))
  %block8.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block7.residual, %block8.expand.filter : tensor<1x14x14x64xf32>, tensor<1x1x64x384xf32>) outs(%block8.expand.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block8/expand/conv"("examples/mobilenet_v2.mlir":509:25))
  %block8.expand.bias = arith.constant dense_resource<elided_49> : tensor<384xf32>
  %block8.expand.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/expand/biased_empty"("examples/mobilenet_v2.mlir":512:33))
  %block8.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block8.expand.conv, %block8.expand.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block8.expand.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block8/expand/biased"("examples/mobilenet_v2.mlir":513:27))
  %block8.expand.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/expand/relu6_empty"("examples/mobilenet_v2.mlir":519:32))
  %block8.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block8.expand.biased : tensor<1x14x14x384xf32>) outs(%block8.expand.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block8/expand/relu6"("examples/mobilenet_v2.mlir":520:26))
  %block8.depthwise.pad = tensor.pad %block8.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x384xf32> to tensor<1x16x16x384xf32> loc("block8/depthwise/pad"("examples/mobilenet_v2.mlir":527:27))
  %block8.depthwise.filter = arith.constant dense_resource<elided_50> : tensor<3x3x384xf32>
  %block8.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/depthwise/conv_empty"("examples/mobilenet_v2.mlir":532:34))
  %block8.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block8.depthwise.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block8/depthwise/conv_zero"("examples/mobilenet_v2.mlir":533:33))
  %block8.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block8.depthwise.pad, %block8.depthwise.filter : tensor<1x16x16x384xf32>, tensor<3x3x384xf32>) outs(%block8.depthwise.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block8/depthwise/conv"("examples/mobilenet_v2.mlir":534:28))
  %block8.depthwise.bias = arith.constant dense_resource<elided_51> : tensor<384xf32>
  %block8.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/depthwise/biased_empty"("examples/mobilenet_v2.mlir":537:36))
  %block8.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block8.depthwise.conv, %block8.depthwise.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block8.depthwise.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block8/depthwise/biased"("examples/mobilenet_v2.mlir":538:30))
  %block8.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block8/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":544:35))
  %block8.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block8.depthwise.biased : tensor<1x14x14x384xf32>) outs(%block8.depthwise.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block8/depthwise/relu6"("examples/mobilenet_v2.mlir":545:29))
  %block8.project.filter = arith.constant dense_resource<elided_52> : tensor<1x1x384x64xf32>
  %block8.project.conv_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block8/project/conv_empty"("examples/mobilenet_v2.mlir":553:32))
  %block8.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block8.project.conv_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block8/project/conv_zero"("examples/mobilenet_v2.mlir":554:31))
  %block8.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block8.depthwise.relu6, %block8.project.filter : tensor<1x14x14x384xf32>, tensor<1x1x384x64xf32>) outs(%block8.project.conv_zero : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block8/project/conv"("examples/mobilenet_v2.mlir":555:26))
  %block8.project.bias = arith.constant dense_resource<elided_53> : tensor<64xf32>
  %block8.project.biased_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block8/project/biased_empty"("examples/mobilenet_v2.mlir":558:34))
  %block8.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block8.project.conv, %block8.project.bias : tensor<1x14x14x64xf32>, tensor<64xf32>) outs(%block8.project.biased_empty : tensor<1x14x14x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x64xf32> loc("block8/project/biased"("examples/mobilenet_v2.mlir":559:28))
  %block8.residual_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block8/residual_empty"("examples/mobilenet_v2.mlir":565:28))
  %block8.residual = linalg.add
      ins(%block7.residual, %block8.project.biased : tensor<1x14x14x64xf32>, tensor<1x14x14x64xf32>) outs(%block8.residual_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block8/residual"("examples/mobilenet_v2.mlir":566:22))
  %block9.expand.filter = arith.constant dense_resource<elided_54> : tensor<1x1x64x384xf32>
  %block9.expand.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/expand/conv_empty"("examples/mobilenet_v2.mlir":569:31))
  %block9.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block9.expand.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block9/expand/conv_zero"("examples/mobilenet_v2.mlir":570:30))
  %block9.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block8.residual, %block9.expand.filter : tensor<1x14x14x64xf32>, tensor<1x1x64x384xf32>) outs(%block9.expand.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block9/expand/conv"("examples/mobilenet_v2.mlir":571:25))
  %block9.expand.bias = arith.constant dense_resource<elided_55> : tensor<384xf32>
  %block9.expand.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/expand/biased_empty"("examples/mobilenet_v2.mlir":574:33))
  %block9.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block9.expand.conv, %block9.expand.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block9.expand.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block9/expand/biased"("examples/mobilenet_v2.mlir":575:27))
  %block9.expand.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/expand/relu6_empty"("examples/mobilenet_v2.mlir":581:32))
  %block9.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block9.expand.biased : tensor<1x14x14x384xf32>) outs(%block9.expand.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block9/expand/relu6"("examples/mobilenet_v2.mlir":582:26))
  %block9.depthwise.pad = tensor.pad %block9.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x384xf32> to tensor<1x16x16x384xf32> loc("block9/depthwise/pad"("examples/mobilenet_v2.mlir":589:27))
  %block9.depthwise.filter = arith.constant dense_resource<elided_56> : tensor<3x3x384xf32>
  %block9.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/depthwise/conv_empty"("examples/mobilenet_v2.mlir":594:34))
  %block9.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block9.depthwise.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block9/depthwise/conv_zero"("examples/mobilenet_v2.mlir":595:33))
  %block9.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block9.depthwise.pad, %block9.depthwise.filter : tensor<1x16x16x384xf32>, tensor<3x3x384xf32>) outs(%block9.depthwise.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block9/depthwise/conv"("examples/mobilenet_v2.mlir":596:28))
  %block9.depthwise.bias = arith.constant dense_resource<elided_57> : tensor<384xf32>
  %block9.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/depthwise/biased_empty"("examples/mobilenet_v2.mlir":599:36))
  %block9.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block9.depthwise.conv, %block9.depthwise.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block9.depthwise.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block9/depthwise/biased"("examples/mobilenet_v2.mlir":600:30))
  %block9.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block9/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":606:35))
  %block9.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block9.depthwise.biased : tensor<1x14x14x384xf32>) outs(%block9.depthwise.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block9/depthwise/relu6"("examples/mobilenet_v2.mlir":607:29))
  %block9.project.filter = arith.constant dense_resource<elided_58> : tensor<1x1x384x64xf32>
  %block9.project.conv_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block9/project/conv_empty"("examples/mobilenet_v2.mlir":615:32))
  %block9.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block9.project.conv_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block9/project/conv_zero"("examples/mobilenet_v2.mlir":616:31))
  %block9.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block9.depthwise.relu6, %block9.project.filter : tensor<1x14x14x384xf32>, tensor<1x1x384x64xf32>) outs(%block9.project.conv_zero : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block9/project/conv"("examples/mobilenet_v2.mlir":617:26))
  %block9.project.bias = arith.constant dense_resource<elided_59> : tensor<64xf32>
  %block9.project.biased_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block9/project/biased_empty"("examples/mobilenet_v2.mlir":620:34))
  %block9.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block9.project.conv, %block9.project.bias : tensor<1x14x14x64xf32>, tensor<64xf32>) outs(%block9.project.biased_empty : tensor<1x14x14x64xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x64xf32> loc("block9/project/biased"("examples/mobilenet_v2.mlir":621:28))
  %block9.residual_empty = tensor.empty() : tensor<1x14x14x64xf32> loc("block9/residual_empty"("examples/mobilenet_v2.mlir":627:28))
  %block9.residual = linalg.add
      ins(%block8.residual, %block9.project.biased : tensor<1x14x14x64xf32>, tensor<1x14x14x64xf32>) outs(%block9.residual_empty : tensor<1x14x14x64xf32>) -> tensor<1x14x14x64xf32> loc("block9/residual"("examples/mobilenet_v2.mlir":628:22))
  %block10.expand.filter = arith.constant dense_resource<elided_60> : tensor<1x1x64x384xf32>
  %block10.expand.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/expand/conv_empty"("examples/mobilenet_v2.mlir":631:32))
  %block10.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block10.expand.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block10/expand/conv_zero"("examples/mobilenet_v2.mlir":632:31))
  %block10.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block9.residual, %block10.expand.filter : tensor<1x14x14x64xf32>, tensor<1x1x64x384xf32>) outs(%block10.expand.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block10/expand/conv"("examples/mobilenet_v2.mlir":633:26))
  %block10.expand.bias = arith.constant dense_resource<elided_61> : tensor<384xf32>
  %block10.expand.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/expand/biased_empty"("examples/mobilenet_v2.mlir":636:34))
  %block10.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block10.expand.conv, %block10.expand.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block10.expand.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block10/expand/biased"("examples/mobilenet_v2.mlir":637:28))
  %block10.expand.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/expand/relu6_empty"("examples/mobilenet_v2.mlir":643:33))
  %block10.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block10.expand.biased : tensor<1x14x14x384xf32>) outs(%block10.expand.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block10/expand/relu6"("examples/mobilenet_v2.mlir":644:27))
  %block10.depthwise.pad = tensor.pad %block10.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x384xf32> to tensor<1x16x16x384xf32> loc("block10/depthwise/pad"("examples/mobilenet_v2.mlir":651:28))
  %block10.depthwise.filter = arith.constant dense_resource<elided_62> : tensor<3x3x384xf32>
  %block10.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/depthwise/conv_empty"("examples/mobilenet_v2.mlir":656:35))
  %block10.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block10.depthwise.conv_empty : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block10/depthwise/conv_zero"("examples/mobilenet_v2.mlir":657:34))
  %block10.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block10.depthwise.pad, %block10.depthwise.filter : tensor<1x16x16x384xf32>, tensor<3x3x384xf32>) outs(%block10.depthwise.conv_zero : tensor<1x14x14x384xf32>) -> tensor<1x14x14x384xf32> loc("block10/depthwise/conv"("examples/mobilenet_v2.mlir":658:29))
  %block10.depthwise.bias = arith.constant dense_resource<elided_63> : tensor<384xf32>
  %block10.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/depthwise/biased_empty"("examples/mobilenet_v2.mlir":661:37))
  %block10.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block10.depthwise.conv, %block10.depthwise.bias : tensor<1x14x14x384xf32>, tensor<384xf32>) outs(%block10.depthwise.biased_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block10/depthwise/biased"("examples/mobilenet_v2.mlir":662:31))
  %block10.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x384xf32> loc("block10/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":668:36))
  %block10.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block10.depthwise.biased : tensor<1x14x14x384xf32>) outs(%block10.depthwise.relu6_empty : tensor<1x14x14x384xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x384xf32> loc("block10/depthwise/relu6"("examples/mobilenet_v2.mlir":669:30))
  %block10.project.filter = arith.constant dense_resource<elided_64> : tensor<1x1x384x96xf32>
  %block10.project.conv_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block10/project/conv_empty"("examples/mobilenet_v2.mlir":677:33))
  %block10.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block10.project.conv_empty : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block10/project/conv_zero"("examples/mobilenet_v2.mlir":678:32))
  %block10.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block10.depthwise.relu6, %block10.project.filter : tensor<1x14x14x384xf32>, tensor<1x1x384x96xf32>) outs(%block10.project.conv_zero : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block10/project/conv"("examples/mobilenet_v2.mlir":679:27))
  %block10.project.bias = arith.constant dense_resource<elided_65> : tensor<96xf32>
  %block10.project.biased_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block10/project/biased_empty"("examples/mobilenet_v2.mlir":682:35))
  %block10.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block10.project.conv, %block10.project.bias : tensor<1x14x14x96xf32>, tensor<96xf32>) outs(%block10.project.biased_empty : tensor<1x14x14x96xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x96xf32> loc("block10/project/biased"("examples/mobilenet_v2.mlir":683:29))
  %block11.expand.filter = arith.constant dense_resource<elided_66> : tensor<1x1x96x576xf32>
  %block11.expand.conv_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/expand/conv_empty"("examples/mobilenet_v2.mlir":690:32))
  %block11.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block11.expand.conv_empty : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block11/expand/conv_zero"("examples/mobilenet_v2.mlir":691:31))
  %block11.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block10.project.biased, %block11.expand.filter : tensor<1x14x14x96xf32>, tensor<1x1x96x576xf32>) outs(%block11.expand.conv_zero : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block11/expand/conv"("examples/mobilenet_v2.mlir":692:26))
  %block11.expand.bias = arith.constant dense_resource<elided_67> : tensor<576xf32>
  %block11.expand.biased_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/expand/biased_empty"("examples/mobilenet_v2.mlir":695:34))
  %block11.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block11.expand.conv, %block11.expand.bias : tensor<1x14x14x576xf32>, tensor<576xf32>) outs(%block11.expand.biased_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block11/expand/biased"("examples/mobilenet_v2.mlir":696:28))
  %block11.expand.relu6_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/expand/relu6_empty"("examples/mobilenet_v2.mlir":702:33))
  %block11.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block11.expand.biased : tensor<1x14x14x576xf32>) outs(%block11.expand.relu6_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block11/expand/relu6"("examples/mobilenet_v2.mlir":703:27))
  %block11.depthwise.pad = tensor.pad %block11.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x576xf32> to tensor<1x16x16x576xf32> loc("block11/depthwise/pad"("examples/mobilenet_v2.mlir":710:28))
  %block11.depthwise.filter = arith.constant dense_resource<elided_68> : tensor<3x3x576xf32>
  %block11.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/depthwise/conv_empty"("examples/mobilenet_v2.mlir":715:35))
  %block11.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block11.depthwise.conv_empty : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block11/depthwise/conv_zero"("examples/mobilenet_v2.mlir":716:34))
  %block11.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block11.depthwise.pad, %block11.depthwise.filter : tensor<1x16x16x576xf32>, tensor<3x3x576xf32>) outs(%block11.depthwise.conv_zero : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block11/depthwise/conv"("examples/mobilenet_v2.mlir":717:29))
  %block11.depthwise.bias = arith.constant dense_resource<elided_69> : tensor<576xf32>
  %block11.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/depthwise/biased_empty"("examples/mobilenet_v2.mlir":720:37))
  %block11.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block11.depthwise.conv, %block11.depthwise.bias : tensor<1x14x14x576xf32>, tensor<576xf32>) outs(%block11.depthwise.biased_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block11/depthwise/biased"("examples/mobilenet_v2.mlir":721:31))
  %block11.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block11/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":727:36))
  %block11.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block11.depthwise.biased : tensor<1x14x14x576xf32>) outs(%block11.depthwise.relu6_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block11/depthwise/relu6"("examples/mobilenet_v2.mlir":728:30))
  %block11.project.filter = arith.constant dense_resource<elided_70> : tensor<1x1x576x96xf32>
  %block11.project.conv_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block11/project/conv_empty"("examples/mobilenet_v2.mlir":736:33))
  %block11.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block11.project.conv_empty : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block11/project/conv_zero"("examples/mobilenet_v2.mlir":737:32))
  %block11.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block11.depthwise.relu6, %block11.project.filter : tensor<1x14x14x576xf32>, tensor<1x1x576x96xf32>) outs(%block11.project.conv_zero : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block11/project/conv"("examples/mobilenet_v2.mlir":738:27))
  %block11.project.bias = arith.constant dense_resource<elided_71> : tensor<96xf32>
  %block11.project.biased_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block11/project/biased_empty"("examples/mobilenet_v2.mlir":741:35))
  %block11.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block11.project.conv, %block11.project.bias : tensor<1x14x14x96xf32>, tensor<96xf32>) outs(%block11.project.biased_empty : tensor<1x14x14x96xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x96xf32> loc("block11/project/biased"("examples/mobilenet_v2.mlir":742:29))
  %block11.residual_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block11/residual_empty"("examples/mobilenet_v2.mlir":748:29))
  %block11.residual = linalg.add
      ins(%block10.project.biased, %block11.project.biased : tensor<1x14x14x96xf32>, tensor<1x14x14x96xf32>) outs(%block11.residual_empty : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block11/residual"("examples/mobilenet_v2.mlir":749:23))
  %block12.expand.filter = arith.constant dense_resource<elided_72> : tensor<1x1x96x576xf32>
  %block12.expand.conv_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/expand/conv_empty"("examples/mobilenet_v2.mlir":752:32))
  %block12.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block12.expand.conv_empty : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block12/expand/conv_zero"("examples/mobilenet_v2.mlir":753:31))
  %block12.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block11.residual, %block12.expand.filter : tensor<1x14x14x96xf32>, tensor<1x1x96x576xf32>) outs(%block12.expand.conv_zero : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block12/expand/conv"("examples/mobilenet_v2.mlir":754:26))
  %block12.expand.bias = arith.constant dense_resource<elided_73> : tensor<576xf32>
  %block12.expand.biased_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/expand/biased_empty"("examples/mobilenet_v2.mlir":757:34))
  %block12.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block12.expand.conv, %block12.expand.bias : tensor<1x14x14x576xf32>, tensor<576xf32>) outs(%block12.expand.biased_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block12/expand/biased"("examples/mobilenet_v2.mlir":758:28))
  %block12.expand.relu6_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/expand/relu6_empty"("examples/mobilenet_v2.mlir":764:33))
  %block12.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block12.expand.biased : tensor<1x14x14x576xf32>) outs(%block12.expand.relu6_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block12/expand/relu6"("examples/mobilenet_v2.mlir":765:27))
  %block12.depthwise.pad = tensor.pad %block12.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x576xf32> to tensor<1x16x16x576xf32> loc("block12/depthwise/pad"("examples/mobilenet_v2.mlir":772:28))
  %block12.depthwise.filter = arith.constant dense_resource<elided_74> : tensor<3x3x576xf32>
  %block12.depthwise.conv_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/depthwise/conv_empty"("examples/mobilenet_v2.mlir":777:35))
  %block12.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block12.depthwise.conv_empty : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block12/depthwise/conv_zero"("examples/mobilenet_v2.mlir":778:34))
  %block12.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block12.depthwise.pad, %block12.depthwise.filter : tensor<1x16x16x576xf32>, tensor<3x3x576xf32>) outs(%block12.depthwise.conv_zero : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block12/depthwise/conv"("examples/mobilenet_v2.mlir":779:29))
  %block12.depthwise.bias = arith.constant dense_resource<elided_75> : tensor<576xf32>
  %block12.depthwise.biased_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/depthwise/biased_empty"("examples/mobilenet_v2.mlir":782:37))
  %block12.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block12.depthwise.conv, %block12.depthwise.bias : tensor<1x14x14x576xf32>, tensor<576xf32>) outs(%block12.depthwise.biased_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block12/depthwise/biased"("examples/mobilenet_v2.mlir":783:31))
  %block12.depthwise.relu6_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block12/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":789:36))
  %block12.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block12.depthwise.biased : tensor<1x14x14x576xf32>) outs(%block12.depthwise.relu6_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block12/depthwise/relu6"("examples/mobilenet_v2.mlir":790:30))
  %block12.project.filter = arith.constant dense_resource<elided_76> : tensor<1x1x576x96xf32>
  %block12.project.conv_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block12/project/conv_empty"("examples/mobilenet_v2.mlir":798:33))
  %block12.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block12.project.conv_empty : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block12/project/conv_zero"("examples/mobilenet_v2.mlir":799:32))
  %block12.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block12.depthwise.relu6, %block12.project.filter : tensor<1x14x14x576xf32>, tensor<1x1x576x96xf32>) outs(%block12.project.conv_zero : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block12/project/conv"("examples/mobilenet_v2.mlir":800:27))
  %block12.project.bias = arith.constant dense_resource<elided_77> : tensor<96xf32>
  %block12.project.biased_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block12/project/biased_empty"("examples/mobilenet_v2.mlir":803:35))
  %block12.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block12.project.conv, %block12.project.bias : tensor<1x14x14x96xf32>, tensor<96xf32>) outs(%block12.project.biased_empty : tensor<1x14x14x96xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x96xf32> loc("block12/project/biased"("examples/mobilenet_v2.mlir":804:29))
  %block12.residual_empty = tensor.empty() : tensor<1x14x14x96xf32> loc("block12/residual_empty"("examples/mobilenet_v2.mlir":810:29))
  %block12.residual = linalg.add
      ins(%block11.residual, %block12.project.biased : tensor<1x14x14x96xf32>, tensor<1x14x14x96xf32>) outs(%block12.residual_empty : tensor<1x14x14x96xf32>) -> tensor<1x14x14x96xf32> loc("block12/residual"("examples/mobilenet_v2.mlir":811:23))
  %block13.expand.filter = arith.constant dense_resource<elided_78> : tensor<1x1x96x576xf32>
  %block13.expand.conv_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block13/expand/conv_empty"("examples/mobilenet_v2.mlir":814:32))
  %block13.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block13.expand.conv_empty : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block13/expand/conv_zero"("examples/mobilenet_v2.mlir":815:31))
  %block13.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block12.residual, %block13.expand.filter : tensor<1x14x14x96xf32>, tensor<1x1x96x576xf32>) outs(%block13.expand.conv_zero : tensor<1x14x14x576xf32>) -> tensor<1x14x14x576xf32> loc("block13/expand/conv"("examples/mobilenet_v2.mlir":816:26))
  %block13.expand.bias = arith.constant dense_resource<elided_79> : tensor<576xf32>
  %block13.expand.biased_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block13/expand/biased_empty"("examples/mobilenet_v2.mlir":819:34))
  %block13.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block13.expand.conv, %block13.expand.bias : tensor<1x14x14x576xf32>, tensor<576xf32>) outs(%block13.expand.biased_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block13/expand/biased"("examples/mobilenet_v2.mlir":820:28))
  %block13.expand.relu6_empty = tensor.empty() : tensor<1x14x14x576xf32> loc("block13/expand/relu6_empty"("examples/mobilenet_v2.mlir":826:33))
  %block13.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block13.expand.biased : tensor<1x14x14x576xf32>) outs(%block13.expand.relu6_empty : tensor<1x14x14x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x14x14x576xf32> loc("block13/expand/relu6"("examples/mobilenet_v2.mlir":827:27))
  %block13.depthwise.pad = tensor.pad %block13.expand.relu6 low[0, 0, 0, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x14x14x576xf32> to tensor<1x15x15x576xf32> loc("block13/depthwise/pad"("examples/mobilenet_v2.mlir":834:28))
  %block13.depthwise.filter = arith.constant dense_resource<elided_80> : tensor<3x3x576xf32>
  %block13.depthwise.conv_empty = tensor.empty() : tensor<1x7x7x576xf32> loc("block13/depthwise/conv_empty"("examples/mobilenet_v2.mlir":839:35))
  %block13.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block13.depthwise.conv_empty : tensor<1x7x7x576xf32>) -> tensor<1x7x7x576xf32> loc("block13/depthwise/conv_zero"("examples/mobilenet_v2.mlir":840:34))
  %block13.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%block13.depthwise.pad, %block13.depthwise.filter : tensor<1x15x15x576xf32>, tensor<3x3x576xf32>) outs(%block13.depthwise.conv_zero : tensor<1x7x7x576xf32>) -> tensor<1x7x7x576xf32> loc("block13/depthwise/conv"("examples/mobilenet_v2.mlir":841:29))
  %block13.depthwise.bias = arith.constant dense_resource<elided_81> : tensor<576xf32>
  %block13.depthwise.biased_empty = tensor.empty() : tensor<1x7x7x576xf32> loc("block13/depthwise/biased_empty"("examples/mobilenet_v2.mlir":844:37))
  %block13.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block13.depthwise.conv, %block13.depthwise.bias : tensor<1x7x7x576xf32>, tensor<576xf32>) outs(%block13.depthwise.biased_empty : tensor<1x7x7x576xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x576xf32> loc("block13/depthwise/biased"("examples/mobilenet_v2.mlir":845:31))
  %block13.depthwise.relu6_empty = tensor.empty() : tensor<1x7x7x576xf32> loc("block13/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":851:36))
  %block13.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block13.depthwise.biased : tensor<1x7x7x576xf32>) outs(%block13.depthwise.relu6_empty : tensor<1x7x7x576xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x576xf32> loc("block13/depthwise/relu6"("examples/mobilenet_v2.mlir":852:30))
  %block13.project.filter = arith.constant dense_resource<elided_82> : tensor<1x1x576x160xf32>
  %block13.project.conv_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block13/project/conv_empty"("examples/mobilenet_v2.mlir":860:33))
  %block13.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block13.project.conv_empty : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block13/project/conv_zero"("examples/mobilenet_v2.mlir":861:32))
  %block13.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block13.depthwise.relu6, %block13.project.filter : tensor<1x7x7x576xf32>, tensor<1x1x576x160xf32>) outs(%block13.project.conv_zero : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block13/project/conv"("examples/mobilenet_v2.mlir":862:27))
  %block13.project.bias = arith.constant dense_resource<elided_83> : tensor<160xf32>
  %block13.project.biased_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block13/project/biased_empty"("examples/mobilenet_v2.mlir":865:35))
  %block13.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block13.project.conv, %block13.project.bias : tensor<1x7x7x160xf32>, tensor<160xf32>) outs(%block13.project.biased_empty : tensor<1x7x7x160xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x160xf32> loc("block13/project/biased"("examples/mobilenet_v2.mlir":866:29))
  %block14.expand.filter = arith.constant dense_resource<elided_84> : tensor<1x1x160x960xf32>
  %block14.expand.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/expand/conv_empty"("examples/mobilenet_v2.mlir":873:32))
  %block14.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block14.expand.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block14/expand/conv_zero"("examples/mobilenet_v2.mlir":874:31))
  %block14.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block13.project.biased, %block14.expand.filter : tensor<1x7x7x160xf32>, tensor<1x1x160x960xf32>) outs(%block14.expand.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block14/expand/conv"("examples/mobilenet_v2.mlir":875:26))
  %block14.expand.bias = arith.constant dense_resource<elided_85> : tensor<960xf32>
  %block14.expand.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/expand/biased_empty"("examples/mobilenet_v2.mlir":878:34))
  %block14.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block14.expand.conv, %block14.expand.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block14.expand.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block14/expand/biased"("examples/mobilenet_v2.mlir":879:28))
  %block14.expand.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/expand/relu6_empty"("examples/mobilenet_v2.mlir":885:33))
  %block14.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block14.expand.biased : tensor<1x7x7x960xf32>) outs(%block14.expand.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block14/expand/relu6"("examples/mobilenet_v2.mlir":886:27))
  %block14.depthwise.pad = tensor.pad %block14.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x7x7x960xf32> to tensor<1x9x9x960xf32> loc("block14/depthwise/pad"("examples/mobilenet_v2.mlir":893:28))
  %block14.depthwise.filter = arith.constant dense_resource<elided_86> : tensor<3x3x960xf32>
  %block14.depthwise.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/depthwise/conv_empty"("examples/mobilenet_v2.mlir":898:35))
  %block14.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block14.depthwise.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block14/depthwise/conv_zero"("examples/mobilenet_v2.mlir":899:34))
  %block14.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block14.depthwise.pad, %block14.depthwise.filter : tensor<1x9x9x960xf32>, tensor<3x3x960xf32>) outs(%block14.depthwise.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block14/depthwise/conv"("examples/mobilenet_v2.mlir":900:29))
  %block14.depthwise.bias = arith.constant dense_resource<elided_87> : tensor<960xf32>
  %block14.depthwise.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/depthwise/biased_empty"("examples/mobilenet_v2.mlir":903:37))
  %block14.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block14.depthwise.conv, %block14.depthwise.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block14.depthwise.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block14/depthwise/biased"("examples/mobilenet_v2.mlir":904:31))
  %block14.depthwise.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block14/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":910:36))
  %block14.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block14.depthwise.biased : tensor<1x7x7x960xf32>) outs(%block14.depthwise.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block14/depthwise/relu6"("examples/mobilenet_v2.mlir":911:30))
  %block14.project.filter = arith.constant dense_resource<elided_88> : tensor<1x1x960x160xf32>
  %block14.project.conv_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block14/project/conv_empty"("examples/mobilenet_v2.mlir":919:33))
  %block14.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block14.project.conv_empty : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block14/project/conv_zero"("examples/mobilenet_v2.mlir":920:32))
  %block14.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block14.depthwise.relu6, %block14.project.filter : tensor<1x7x7x960xf32>, tensor<1x1x960x160xf32>) outs(%block14.project.conv_zero : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block14/project/conv"("examples/mobilenet_v2.mlir":921:27))
  %block14.project.bias = arith.constant dense_resource<elided_89> : tensor<160xf32>
  %block14.project.biased_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block14/project/biased_empty"("examples/mobilenet_v2.mlir":924:35))
  %block14.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block14.project.conv, %block14.project.bias : tensor<1x7x7x160xf32>, tensor<160xf32>) outs(%block14.project.biased_empty : tensor<1x7x7x160xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x160xf32> loc("block14/project/biased"("examples/mobilenet_v2.mlir":925:29))
  %block14.residual_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block14/residual_empty"("examples/mobilenet_v2.mlir":931:29))
  %block14.residual = linalg.add
      ins(%block13.project.biased, %block14.project.biased : tensor<1x7x7x160xf32>, tensor<1x7x7x160xf32>) outs(%block14.residual_empty : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block14/residual"("examples/mobilenet_v2.mlir":932:23))
  %block15.expand.filter = arith.constant dense_resource<elided_90> : tensor<1x1x160x960xf32>
  %block15.expand.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/expand/conv_empty"("examples/mobilenet_v2.mlir":935:32))
  %block15.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block15.expand.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block15/expand/conv_zero"("examples/mobilenet_v2.mlir":936:31))
  %block15.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block14.residual, %block15.expand.filter : tensor<1x7x7x160xf32>, tensor<1x1x160x960xf32>) outs(%block15.expand.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block15/expand/conv"("examples/mobilenet_v2.mlir":937:26))
  %block15.expand.bias = arith.constant dense_resource<elided_91> : tensor<960xf32>
  %block15.expand.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/expand/biased_empty"("examples/mobilenet_v2.mlir":940:34))
  %block15.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block15.expand.conv, %block15.expand.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block15.expand.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block15/expand/biased"("examples/mobilenet_v2.mlir":941:28))
  %block15.expand.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/expand/relu6_empty"("examples/mobilenet_v2.mlir":947:33))
  %block15.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block15.expand.biased : tensor<1x7x7x960xf32>) outs(%block15.expand.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block15/expand/relu6"("examples/mobilenet_v2.mlir":948:27))
  %block15.depthwise.pad = tensor.pad %block15.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x7x7x960xf32> to tensor<1x9x9x960xf32> loc("block15/depthwise/pad"("examples/mobilenet_v2.mlir":955:28))
  %block15.depthwise.filter = arith.constant dense_resource<elided_92> : tensor<3x3x960xf32>
  %block15.depthwise.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/depthwise/conv_empty"("examples/mobilenet_v2.mlir":960:35))
  %block15.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block15.depthwise.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block15/depthwise/conv_zero"("examples/mobilenet_v2.mlir":961:34))
  %block15.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block15.depthwise.pad, %block15.depthwise.filter : tensor<1x9x9x960xf32>, tensor<3x3x960xf32>) outs(%block15.depthwise.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block15/depthwise/conv"("examples/mobilenet_v2.mlir":962:29))
  %block15.depthwise.bias = arith.constant dense_resource<elided_93> : tensor<960xf32>
  %block15.depthwise.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/depthwise/biased_empty"("examples/mobilenet_v2.mlir":965:37))
  %block15.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block15.depthwise.conv, %block15.depthwise.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block15.depthwise.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block15/depthwise/biased"("examples/mobilenet_v2.mlir":966:31))
  %block15.depthwise.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block15/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":972:36))
  %block15.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block15.depthwise.biased : tensor<1x7x7x960xf32>) outs(%block15.depthwise.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block15/depthwise/relu6"("examples/mobilenet_v2.mlir":973:30))
  %block15.project.filter = arith.constant dense_resource<elided_94> : tensor<1x1x960x160xf32>
  %block15.project.conv_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block15/project/conv_empty"("examples/mobilenet_v2.mlir":981:33))
  %block15.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block15.project.conv_empty : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block15/project/conv_zero"("examples/mobilenet_v2.mlir":982:32))
  %block15.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block15.depthwise.relu6, %block15.project.filter : tensor<1x7x7x960xf32>, tensor<1x1x960x160xf32>) outs(%block15.project.conv_zero : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block15/project/conv"("examples/mobilenet_v2.mlir":983:27))
  %block15.project.bias = arith.constant dense_resource<elided_95> : tensor<160xf32>
  %block15.project.biased_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block15/project/biased_empty"("examples/mobilenet_v2.mlir":986:35))
  %block15.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block15.project.conv, %block15.project.bias : tensor<1x7x7x160xf32>, tensor<160xf32>) outs(%block15.project.biased_empty : tensor<1x7x7x160xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x160xf32> loc("block15/project/biased"("examples/mobilenet_v2.mlir":987:29))
  %block15.residual_empty = tensor.empty() : tensor<1x7x7x160xf32> loc("block15/residual_empty"("examples/mobilenet_v2.mlir":993:29))
  %block15.residual = linalg.add
      ins(%block14.residual, %block15.project.biased : tensor<1x7x7x160xf32>, tensor<1x7x7x160xf32>) outs(%block15.residual_empty : tensor<1x7x7x160xf32>) -> tensor<1x7x7x160xf32> loc("block15/residual"("examples/mobilenet_v2.mlir":994:23))
  %block16.expand.filter = arith.constant dense_resource<elided_96> : tensor<1x1x160x960xf32>
  %block16.expand.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/expand/conv_empty"("examples/mobilenet_v2.mlir":997:32))
  %block16.expand.conv_zero = linalg.fill ins(%zero : f32) outs(%block16.expand.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block16/expand/conv_zero"("examples/mobilenet_v2.mlir":998:31))
  %block16.expand.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block15.residual, %block16.expand.filter : tensor<1x7x7x160xf32>, tensor<1x1x160x960xf32>) outs(%block16.expand.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block16/expand/conv"("examples/mobilenet_v2.mlir":999:26))
  %block16.expand.bias = arith.constant dense_resource<elided_97> : tensor<960xf32>
  %block16.expand.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/expand/biased_empty"("examples/mobilenet_v2.mlir":1002:34))
  %block16.expand.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block16.expand.conv, %block16.expand.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block16.expand.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block16/expand/biased"("examples/mobilenet_v2.mlir":1003:28))
  %block16.expand.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/expand/relu6_empty"("examples/mobilenet_v2.mlir":1009:33))
  %block16.expand.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block16.expand.biased : tensor<1x7x7x960xf32>) outs(%block16.expand.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block16/expand/relu6"("examples/mobilenet_v2.mlir":1010:27))
  %block16.depthwise.pad = tensor.pad %block16.expand.relu6 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i0: index, %i1: index, %i2: index, %i3: index):
    tensor.yield %zero : f32
  } : tensor<1x7x7x960xf32> to tensor<1x9x9x960xf32> loc("block16/depthwise/pad"("examples/mobilenet_v2.mlir":1017:28))
  %block16.depthwise.filter = arith.constant dense_resource<elided_98> : tensor<3x3x960xf32>
  %block16.depthwise.conv_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/depthwise/conv_empty"("examples/mobilenet_v2.mlir":1022:35))
  %block16.depthwise.conv_zero = linalg.fill ins(%zero : f32) outs(%block16.depthwise.conv_empty : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block16/depthwise/conv_zero"("examples/mobilenet_v2.mlir":1023:34))
  %block16.depthwise.conv = linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block16.depthwise.pad, %block16.depthwise.filter : tensor<1x9x9x960xf32>, tensor<3x3x960xf32>) outs(%block16.depthwise.conv_zero : tensor<1x7x7x960xf32>) -> tensor<1x7x7x960xf32> loc("block16/depthwise/conv"("examples/mobilenet_v2.mlir":1024:29))
  %block16.depthwise.bias = arith.constant dense_resource<elided_99> : tensor<960xf32>
  %block16.depthwise.biased_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/depthwise/biased_empty"("examples/mobilenet_v2.mlir":1027:37))
  %block16.depthwise.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block16.depthwise.conv, %block16.depthwise.bias : tensor<1x7x7x960xf32>, tensor<960xf32>) outs(%block16.depthwise.biased_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block16/depthwise/biased"("examples/mobilenet_v2.mlir":1028:31))
  %block16.depthwise.relu6_empty = tensor.empty() : tensor<1x7x7x960xf32> loc("block16/depthwise/relu6_empty"("examples/mobilenet_v2.mlir":1034:36))
  %block16.depthwise.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block16.depthwise.biased : tensor<1x7x7x960xf32>) outs(%block16.depthwise.relu6_empty : tensor<1x7x7x960xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x960xf32> loc("block16/depthwise/relu6"("examples/mobilenet_v2.mlir":1035:30))
  %block16.project.filter = arith.constant dense_resource<elided_100> : tensor<1x1x960x320xf32>
  %block16.project.conv_empty = tensor.empty() : tensor<1x7x7x320xf32> loc("block16/project/conv_empty"("examples/mobilenet_v2.mlir":1043:33))
  %block16.project.conv_zero = linalg.fill ins(%zero : f32) outs(%block16.project.conv_empty : tensor<1x7x7x320xf32>) -> tensor<1x7x7x320xf32> loc("block16/project/conv_zero"("examples/mobilenet_v2.mlir":1044:32))
  %block16.project.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block16.depthwise.relu6, %block16.project.filter : tensor<1x7x7x960xf32>, tensor<1x1x960x320xf32>) outs(%block16.project.conv_zero : tensor<1x7x7x320xf32>) -> tensor<1x7x7x320xf32> loc("block16/project/conv"("examples/mobilenet_v2.mlir":1045:27))
  %block16.project.bias = arith.constant dense_resource<elided_101> : tensor<320xf32>
  %block16.project.biased_empty = tensor.empty() : tensor<1x7x7x320xf32> loc("block16/project/biased_empty"("examples/mobilenet_v2.mlir":1048:35))
  %block16.project.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%block16.project.conv, %block16.project.bias : tensor<1x7x7x320xf32>, tensor<320xf32>) outs(%block16.project.biased_empty : tensor<1x7x7x320xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x320xf32> loc("block16/project/biased"("examples/mobilenet_v2.mlir":1049:29))
  %head.filter = arith.constant dense_resource<elided_102> : tensor<1x1x320x1280xf32>
  %head.conv_empty = tensor.empty() : tensor<1x7x7x1280xf32> loc("head/conv_empty"("examples/mobilenet_v2.mlir":1056:22))
  %head.conv_zero = linalg.fill ins(%zero : f32) outs(%head.conv_empty : tensor<1x7x7x1280xf32>) -> tensor<1x7x7x1280xf32> loc("head/conv_zero"("examples/mobilenet_v2.mlir":1057:21))
  %head.conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%block16.project.biased, %head.filter : tensor<1x7x7x320xf32>, tensor<1x1x320x1280xf32>) outs(%head.conv_zero : tensor<1x7x7x1280xf32>) -> tensor<1x7x7x1280xf32> loc("head/conv"("examples/mobilenet_v2.mlir":1058:16))
  %head.bias = arith.constant dense_resource<elided_103> : tensor<1280xf32>
  %head.biased_empty = tensor.empty() : tensor<1x7x7x1280xf32> loc("head/biased_empty"("examples/mobilenet_v2.mlir":1061:24))
  %head.biased = linalg.generic {indexing_maps = [#each4, #per_channel4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%head.conv, %head.bias : tensor<1x7x7x1280xf32>, tensor<1280xf32>) outs(%head.biased_empty : tensor<1x7x7x1280xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x1280xf32> loc("head/biased"("examples/mobilenet_v2.mlir":1062:18))
  %head.relu6_empty = tensor.empty() : tensor<1x7x7x1280xf32> loc("head/relu6_empty"("examples/mobilenet_v2.mlir":1068:23))
  %head.relu6 = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%head.biased : tensor<1x7x7x1280xf32>) outs(%head.relu6_empty : tensor<1x7x7x1280xf32>) {
  ^bb0(%a: f32, %out: f32):
    %relu = arith.maximumf %a, %zero : f32
    %r = arith.minimumf %relu, %six : f32
    linalg.yield %r : f32
  } -> tensor<1x7x7x1280xf32> loc("head/relu6"("examples/mobilenet_v2.mlir":1069:17))
  %pool.window = arith.constant dense<1.0> : tensor<7x7xf32>
  %pool.sum_empty = tensor.empty() : tensor<1x1x1x1280xf32> loc("pool/sum_empty"("examples/mobilenet_v2.mlir":1077:21))
  %pool.sum_zero = linalg.fill ins(%zero : f32) outs(%pool.sum_empty : tensor<1x1x1x1280xf32>) -> tensor<1x1x1x1280xf32> loc("pool/sum_zero"("examples/mobilenet_v2.mlir":1078:20))
  %pool.sum = linalg.pooling_nhwc_sum {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>}
      ins(%head.relu6, %pool.window : tensor<1x7x7x1280xf32>, tensor<7x7xf32>) outs(%pool.sum_zero : tensor<1x1x1x1280xf32>) -> tensor<1x1x1x1280xf32> loc("pool/sum"("examples/mobilenet_v2.mlir":1079:15))
  %area = arith.constant 49.0 : f32
  %pool.mean_empty = tensor.empty() : tensor<1x1x1x1280xf32> loc("pool/mean_empty"("examples/mobilenet_v2.mlir":1082:22))
  %pool.mean = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%pool.sum : tensor<1x1x1x1280xf32>) outs(%pool.mean_empty : tensor<1x1x1x1280xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %area : f32
    linalg.yield %r : f32
  } -> tensor<1x1x1x1280xf32> loc("pool/mean"("examples/mobilenet_v2.mlir":1083:16))
  %pool.features = tensor.collapse_shape %pool.mean [[0, 1, 2], [3]] : tensor<1x1x1x1280xf32> into tensor<1x1280xf32> loc("pool/features"("examples/mobilenet_v2.mlir":1089:20))
  %classifier.weights = arith.constant dense_resource<elided_104> : tensor<1280x1000xf32>
  %classifier.matmul_empty = tensor.empty() : tensor<1x1000xf32> loc("classifier/matmul_empty"("examples/mobilenet_v2.mlir":1091:30))
  %classifier.matmul_zero = linalg.fill ins(%zero : f32) outs(%classifier.matmul_empty : tensor<1x1000xf32>) -> tensor<1x1000xf32> loc("classifier/matmul_zero"("examples/mobilenet_v2.mlir":1092:29))
  %classifier.matmul = linalg.matmul
      ins(%pool.features, %classifier.weights : tensor<1x1280xf32>, tensor<1280x1000xf32>) outs(%classifier.matmul_zero : tensor<1x1000xf32>) -> tensor<1x1000xf32> loc("classifier/matmul"("examples/mobilenet_v2.mlir":1093:24))
  %classifier.bias = arith.constant dense_resource<elided_105> : tensor<1000xf32>
  %classifier.biased_empty = tensor.empty() : tensor<1x1000xf32> loc("classifier/biased_empty"("examples/mobilenet_v2.mlir":1096:30))
  %classifier.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%classifier.matmul, %classifier.bias : tensor<1x1000xf32>, tensor<1000xf32>) outs(%classifier.biased_empty : tensor<1x1000xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x1000xf32> loc("classifier/biased"("examples/mobilenet_v2.mlir":1097:24))
  return %classifier.biased : tensor<1x1000xf32>
}
