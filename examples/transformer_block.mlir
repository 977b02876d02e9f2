// One encoder block of BERT-base: 128 tokens of width 768, 12 heads, an MLP of width 3072. f32.
// There is no attention mask. The weights are elided, and stored as inputs x outputs.
// As in an export from torch-mlir, softmax and layer norm are a linalg.generic for each step,
// all ops of one type share a tensor.empty, and all matmuls of one shape share a zero fill.
//
// Vaswani et al., "Attention Is All You Need", NeurIPS 2017. Sizes and GELU from Devlin, Chang,
// Lee and Toutanova, "BERT: Pre-training of Deep Bidirectional Transformers for Language
// Understanding", NAACL 2019.
//
// Written by examples/generate.py; do not edit.

#each2 = affine_map<(d0, d1) -> (d0, d1)>
#each3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#each4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#per_channel2 = affine_map<(d0, d1) -> (d1)>
#per_channel3 = affine_map<(d0, d1, d2) -> (d2)>
#per_row3 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
#per_row4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, 0)>

func.func @forward(%tokens: tensor<1x128x768xf32>) -> tensor<1x128x768xf32> {
  %attention.query.rows = tensor.collapse_shape %tokens [[0, 1], [2]] : tensor<1x128x768xf32> into tensor<128x768xf32> loc("attention/query/rows"("examples/transformer_block.mlir":21:27))
  %attention.query.weights = arith.constant dense_resource<elided_0> : tensor<768x768xf32>
  %zero = arith.constant 0.0 : f32
  %empty_128x768 = tensor.empty() : tensor<128x768xf32> loc("empty_128x768"("examples/transformer_block.mlir":24:20))
  %zero_128x768 = linalg.fill ins(%zero : f32) outs(%empty_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("zero_128x768"("examples/transformer_block.mlir":25:19))
  %attention.query.matmul = linalg.matmul
      ins(%attention.query.rows, %attention.query.weights : tensor<128x768xf32>, tensor<768x768xf32>) outs(%zero_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("attention/query/matmul"("examples/transformer_block.mlir":26:29))
  %attention.query.bias = arith.constant dense_resource<elided_1> : tensor<768xf32>
  %attention.query.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%attention.query.matmul, %attention.query.bias : tensor<128x768xf32>, tensor<768xf32>) outs(%empty_128x768 : tensor<128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x768xf32> loc("attention/query/biased"("examples/transformer_block.mlir":29:29))
  %attention.query.batch = tensor.expand_shape %attention.query.biased [[0, 1], [2]] output_shape [1, 128, 768] : tensor<128x768xf32> into tensor<1x128x768xf32> loc("attention/query/batch"("examples/transformer_block.mlir":35:28))
  %attention.query.split = tensor.expand_shape %attention.query.batch [[0], [1], [2, 3]] output_shape [1, 128, 12, 64] : tensor<1x128x768xf32> into tensor<1x128x12x64xf32> loc("attention/query/split"("examples/transformer_block.mlir":36:28))
  %empty_1x12x128x64 = tensor.empty() : tensor<1x12x128x64xf32> loc("empty_1x12x128x64"("examples/transformer_block.mlir":37:24))
  %attention.query.transpose = linalg.transpose ins(%attention.query.split : tensor<1x128x12x64xf32>) outs(%empty_1x12x128x64 : tensor<1x12x128x64xf32>) permutation = [0, 2, 1, 3] loc("attention/query/transpose"("examples/transformer_block.mlir":38:32))
  %attention.query.heads = tensor.collapse_shape %attention.query.transpose [[0, 1], [2], [3]] : tensor<1x12x128x64xf32> into tensor<12x128x64xf32> loc("attention/query/heads"("examples/transformer_block.mlir":39:28))
  %attention.key.rows = tensor.collapse_shape %tokens [[0, 1], [2]] : tensor<1x128x768xf32> into tensor<128x768xf32> loc("attention/key/rows"("examples/transformer_block.mlir":40:25))
  %attention.key.weights = arith.constant dense_resource<elided_2> : tensor<768x768xf32>
  %attention.key.matmul = linalg.matmul
      ins(%attention.key.rows, %attention.key.weights : tensor<128x768xf32>, tensor<768x768xf32>) outs(%zero_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("attention/key/matmul"("examples/transformer_block.mlir":42:27))
  %attention.key.bias = arith.constant dense_resource<elided_3> : tensor<768xf32>
  %attention.key.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%attention.key.matmul, %attention.key.bias : tensor<128x768xf32>, tensor<768xf32>) outs(%empty_128x768 : tensor<128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x768xf32> loc("attention/key/biased"("examples/transformer_block.mlir":45:27))
  %attention.key.batch = tensor.expand_shape %attention.key.biased [[0, 1], [2]] output_shape [1, 128, 768] : tensor<128x768xf32> into tensor<1x128x768xf32> loc("attention/key/batch"("examples/transformer_block.mlir":51:26))
  %attention.key.split = tensor.expand_shape %attention.key.batch [[0], [1], [2, 3]] output_shape [1, 128, 12, 64] : tensor<1x128x768xf32> into tensor<1x128x12x64xf32> loc("attention/key/split"("examples/transformer_block.mlir":52:26))
  %empty_1x12x64x128 = tensor.empty() : tensor<1x12x64x128xf32> loc("empty_1x12x64x128"("examples/transformer_block.mlir":53:24))
  %attention.key.transpose = linalg.transpose ins(%attention.key.split : tensor<1x128x12x64xf32>) outs(%empty_1x12x64x128 : tensor<1x12x64x128xf32>) permutation = [0, 2, 3, 1] loc("attention/key/transpose"("examples/transformer_block.mlir":54:30))
  %attention.key.heads = tensor.collapse_shape %attention.key.transpose [[0, 1], [2], [3]] : tensor<1x12x64x128xf32> into tensor<12x64x128xf32> loc("attention/key/heads"("examples/transformer_block.mlir":55:26))
  %attention.value.rows = tensor.collapse_shape %tokens [[0, 1], [2]] : tensor<1x128x768xf32> into tensor<128x768xf32> loc("attention/value/rows"("examples/transformer_block.mlir":56:27))
  %attention.value.weights = arith.constant dense_resource<elided_4> : tensor<768x768xf32>
  %attention.value.matmul = linalg.matmul
      ins(%attention.value.rows, %attention.value.weights : tensor<128x768xf32>, tensor<768x768xf32>) outs(%zero_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("attention/value/matmul"("examples/transformer_block.mlir":58:29))
  %attention.value.bias = arith.constant dense_resource<elided_5> : tensor<768xf32>
  %attention.value.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%attention.value.matmul, %attention.value.bias : tensor<128x768xf32>, tensor<768xf32>) outs(%empty_128x768 : tensor<128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x768xf32> loc("attention/value/biased"("examples/transformer_block.mlir":61:29))
  %attention.value.batch = tensor.expand_shape %attention.value.biased [[0, 1], [2]] output_shape [1, 128, 768] : tensor<128x768xf32> into tensor<1x128x768xf32> loc("attention/value/batch"("examples/transformer_block.mlir":67:28))
  %attention.value.split = tensor.expand_shape %attention.value.batch [[0], [1], [2, 3]] output_shape [1, 128, 12, 64] : tensor<1x128x768xf32> into tensor<1x128x12x64xf32> loc("attention/value/split"("examples/transformer_block.mlir":68:28))
  %attention.value.transpose = linalg.transpose ins(%attention.value.split : tensor<1x128x12x64xf32>) outs(%empty_1x12x128x64 : tensor<1x12x128x64xf32>) permutation = [0, 2, 1, 3] loc("attention/value/transpose"("examples/transformer_block.mlir":69:32))
  %attention.value.heads = tensor.collapse_shape %attention.value.transpose [[0, 1], [2], [3]] : tensor<1x12x128x64xf32> into tensor<12x128x64xf32> loc("attention/value/heads"("examples/transformer_block.mlir":70:28))
  %empty_12x128x128 = tensor.empty() : tensor<12x128x128xf32> loc("empty_12x128x128"("examples/transformer_block.mlir":71:23))
  %zero_12x128x128 = linalg.fill ins(%zero : f32) outs(%empty_12x128x128 : tensor<12x128x128xf32>) -> tensor<12x128x128xf32> loc("zero_12x128x128"("examples/transformer_block.mlir":72:22))
  %attention.scores.matmul = linalg.batch_matmul
      ins(%attention.query.heads, %attention.key.heads : tensor<12x128x64xf32>, tensor<12x64x128xf32>) outs(%zero_12x128x128 : tensor<12x128x128xf32>) -> tensor<12x128x128xf32> loc("attention/scores/matmul"("examples/transformer_block.mlir":73:30))
  %attention.scores.batch = tensor.expand_shape %attention.scores.matmul [[0, 1], [2], [3]] output_shape [1, 12, 128, 128] : tensor<12x128x128xf32> into tensor<1x12x128x128xf32> loc("attention/scores/batch"("examples/transformer_block.mlir":75:29))
  %sqrt_head_width = arith.constant 8.0 : f32
  %empty_1x12x128x128 = tensor.empty() : tensor<1x12x128x128xf32> loc("empty_1x12x128x128"("examples/transformer_block.mlir":77:25))
  %attention.scores.scaled = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%attention.scores.batch : tensor<1x12x128x128xf32>) outs(%empty_1x12x128x128 : tensor<1x12x128x128xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %sqrt_head_width : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x128xf32> loc("attention/scores/scaled"("examples/transformer_block.mlir":78:30))
  %minus_infinity = arith.constant 0xFF800000 : f32
  %empty_1x12x128x1 = tensor.empty() : tensor<1x12x128x1xf32> loc("empty_1x12x128x1"("examples/transformer_block.mlir":85:23))
  %minus_infinity_1x12x128x1 = linalg.fill ins(%minus_infinity : f32) outs(%empty_1x12x128x1 : tensor<1x12x128x1xf32>) -> tensor<1x12x128x1xf32> loc("minus_infinity_1x12x128x1"("examples/transformer_block.mlir":86:32))
  %attention.softmax.max = linalg.generic {indexing_maps = [#each4, #per_row4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%attention.scores.scaled : tensor<1x12x128x128xf32>) outs(%minus_infinity_1x12x128x1 : tensor<1x12x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.maximumf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x1xf32> loc("attention/softmax/max"("examples/transformer_block.mlir":87:28))
  %attention.softmax.shifted = linalg.generic {indexing_maps = [#each4, #per_row4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%attention.scores.scaled, %attention.softmax.max : tensor<1x12x128x128xf32>, tensor<1x12x128x1xf32>) outs(%empty_1x12x128x128 : tensor<1x12x128x128xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x128xf32> loc("attention/softmax/shifted"("examples/transformer_block.mlir":93:32))
  %attention.softmax.exp = linalg.generic {indexing_maps = [#each4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%attention.softmax.shifted : tensor<1x12x128x128xf32>) outs(%empty_1x12x128x128 : tensor<1x12x128x128xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x128xf32> loc("attention/softmax/exp"("examples/transformer_block.mlir":99:28))
  %zero_1x12x128x1 = linalg.fill ins(%zero : f32) outs(%empty_1x12x128x1 : tensor<1x12x128x1xf32>) -> tensor<1x12x128x1xf32> loc("zero_1x12x128x1"("examples/transformer_block.mlir":105:22))
  %attention.softmax.sum = linalg.generic {indexing_maps = [#each4, #per_row4], iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%attention.softmax.exp : tensor<1x12x128x128xf32>) outs(%zero_1x12x128x1 : tensor<1x12x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x1xf32> loc("attention/softmax/sum"("examples/transformer_block.mlir":106:28))
  %attention.softmax.probabilities = linalg.generic {indexing_maps = [#each4, #per_row4, #each4], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%attention.softmax.exp, %attention.softmax.sum : tensor<1x12x128x128xf32>, tensor<1x12x128x1xf32>) outs(%empty_1x12x128x128 : tensor<1x12x128x128xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x12x128x128xf32> loc("attention/softmax/probabilities"("examples/transformer_block.mlir":112:38))
  %attention.softmax.heads = tensor.collapse_shape %attention.softmax.probabilities [[0, 1], [2], [3]] : tensor<1x12x128x128xf32> into tensor<12x128x128xf32> loc("attention/softmax/heads"("examples/transformer_block.mlir":118:30))
  %empty_12x128x64 = tensor.empty() : tensor<12x128x64xf32> loc("empty_12x128x64"("examples/transformer_block.mlir":119:22))
  %zero_12x128x64 = linalg.fill ins(%zero : f32) outs(%empty_12x128x64 : tensor<12x128x64xf32>) -> tensor<12x128x64xf32> loc("zero_12x128x64"("examples/transformer_block.mlir":120:21))
  %attention.context.matmul = linalg.batch_matmul
      ins(%attention.softmax.heads, %attention.value.heads : tensor<12x128x128xf32>, tensor<12x128x64xf32>) outs(%zero_12x128x64 : tensor<12x128x64xf32>) -> tensor<12x128x64xf32> loc("attention/context/matmul"("examples/transformer_block.mlir":121:31))
  %attention.context.batch = tensor.expand_shape %attention.context.matmul [[0, 1], [2], [3]] output_shape [1, 12, 128, 64] : tensor<12x128x64xf32> into tensor<1x12x128x64xf32> loc("attention/context/batch"("examples/transformer_block.mlir":123:30))
  %empty_1x128x12x64 = tensor.empty() : tensor<1x128x12x64xf32> loc("empty_1x128x12x64"("examples/transformer_block.mlir":124:24))
  %attention.context.transpose = linalg.transpose ins(%attention.context.batch : tensor<1x12x128x64xf32>) outs(%empty_1x128x12x64 : tensor<1x128x12x64xf32>) permutation = [0, 2, 1, 3] loc("attention/context/transpose"("examples/transformer_block.mlir":125:34))
  %attention.context.merged = tensor.collapse_shape %attention.context.transpose [[0], [1], [2, 3]] : tensor<1x128x12x64xf32> into tensor<1x128x768xf32> loc("attention/context/merged"("examples/transformer_block.mlir":126:31))
  %attention.output.rows = tensor.collapse_shape %attention.context.merged [[0, 1], [2]] : tensor<1x128x768xf32> into tensor<128x768xf32> loc("attention/output/rows"("examples/transformer_block.mlir":127:28))
  %attention.output.weights = arith.constant dense_resource<elided_6> : tensor<768x768xf32>
  %attention.output.matmul = linalg.matmul
      ins(%attention.output.rows, %attention.output.weights : tensor<128x768xf32>, tensor<768x768xf32>) outs(%zero_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("attention/output/matmul"("examples/transformer_block.mlir":129:30))
  %attention.output.bias = arith.constant dense_resource<elided_7> : tensor<768xf32>
  %attention.output.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%attention.output.matmul, %attention.output.bias : tensor<128x768xf32>, tensor<768xf32>) outs(%empty_128x768 : tensor<128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x768xf32> loc("attention/output/biased"("examples/transformer_block.mlir":132:30))
  %attention.output.batch = tensor.expand_shape %attention.output.biased [[0, 1], [2]] output_shape [1, 128, 768] : tensor<128x768xf32> into tensor<1x128x768xf32> loc("attention/output/batch"("examples/transformer_block.mlir":138:29))
  %empty_1x128x768 = tensor.empty() : tensor<1x128x768xf32> loc("empty_1x128x768"("examples/transformer_block.mlir":139:22))
  %attention.residual = linalg.generic {indexing_maps = [#each3, #each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.output.batch, %tokens : tensor<1x128x768xf32>, tensor<1x128x768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/residual"("examples/transformer_block.mlir":140:25))
  %empty_1x128x1 = tensor.empty() : tensor<1x128x1xf32> loc("empty_1x128x1"("examples/transformer_block.mlir":146:20))
  %zero_1x128x1 = linalg.fill ins(%zero : f32) outs(%empty_1x128x1 : tensor<1x128x1xf32>) -> tensor<1x128x1xf32> loc("zero_1x128x1"("examples/transformer_block.mlir":147:19))
  %attention.norm.mean_sum = linalg.generic {indexing_maps = [#each3, #per_row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%attention.residual : tensor<1x128x768xf32>) outs(%zero_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/mean_sum"("examples/transformer_block.mlir":148:30))
  %width = arith.constant 768.0 : f32
  %attention.norm.mean = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.mean_sum : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/mean"("examples/transformer_block.mlir":155:26))
  %attention.norm.centered = linalg.generic {indexing_maps = [#each3, #per_row3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.residual, %attention.norm.mean : tensor<1x128x768xf32>, tensor<1x128x1xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/norm/centered"("examples/transformer_block.mlir":161:30))
  %attention.norm.squared = linalg.generic {indexing_maps = [#each3, #each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.centered, %attention.norm.centered : tensor<1x128x768xf32>, tensor<1x128x768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/norm/squared"("examples/transformer_block.mlir":167:29))
  %attention.norm.variance_sum = linalg.generic {indexing_maps = [#each3, #per_row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%attention.norm.squared : tensor<1x128x768xf32>) outs(%zero_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/variance_sum"("examples/transformer_block.mlir":173:34))
  %attention.norm.variance = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.variance_sum : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/variance"("examples/transformer_block.mlir":179:30))
  %epsilon = arith.constant 1.0e-12 : f32
  %attention.norm.nonzero = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.variance : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %epsilon : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/nonzero"("examples/transformer_block.mlir":186:29))
  %attention.norm.rsqrt = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.nonzero : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = math.rsqrt %a : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("attention/norm/rsqrt"("examples/transformer_block.mlir":192:27))
  %attention.norm.normalized = linalg.generic {indexing_maps = [#each3, #per_row3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.centered, %attention.norm.rsqrt : tensor<1x128x768xf32>, tensor<1x128x1xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/norm/normalized"("examples/transformer_block.mlir":198:32))
  %attention.norm.scale = arith.constant dense_resource<elided_8> : tensor<768xf32>
  %attention.norm.scaled = linalg.generic {indexing_maps = [#each3, #per_channel3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.normalized, %attention.norm.scale : tensor<1x128x768xf32>, tensor<768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/norm/scaled"("examples/transformer_block.mlir":205:28))
  %attention.norm.bias = arith.constant dense_resource<elided_9> : tensor<768xf32>
  %attention.norm.biased = linalg.generic {indexing_maps = [#each3, #per_channel3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%attention.norm.scaled, %attention.norm.bias : tensor<1x128x768xf32>, tensor<768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("attention/norm/biased"("examples/transformer_block.mlir":212:28))
  %mlp.up.rows = tensor.collapse_shape %attention.norm.biased [[0, 1], [2]] : tensor<1x128x768xf32> into tensor<128x768xf32> loc("mlp/up/rows"("examples/transformer_block.mlir":218:18))
  %mlp.up.weights = arith.constant dense_resource<elided_10> : tensor<768x3072xf32>
  %empty_128x3072 = tensor.empty() : tensor<128x3072xf32> loc("empty_128x3072"("examples/transformer_block.mlir":220:21))
  %zero_128x3072 = linalg.fill ins(%zero : f32) outs(%empty_128x3072 : tensor<128x3072xf32>) -> tensor<128x3072xf32> loc("zero_128x3072"("examples/transformer_block.mlir":221:20))
  %mlp.up.matmul = linalg.matmul
      ins(%mlp.up.rows, %mlp.up.weights : tensor<128x768xf32>, tensor<768x3072xf32>) outs(%zero_128x3072 : tensor<128x3072xf32>) -> tensor<128x3072xf32> loc("mlp/up/matmul"("examples/transformer_block.mlir":222:20))
  %mlp.up.bias = arith.constant dense_resource<elided_11> : tensor<3072xf32>
  %mlp.up.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%mlp.up.matmul, %mlp.up.bias : tensor<128x3072xf32>, tensor<3072xf32>) outs(%empty_128x3072 : tensor<128x3072xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x3072xf32> loc("mlp/up/biased"("examples/transformer_block.mlir":225:20))
  %mlp.up.batch = tensor.expand_shape %mlp.up.biased [[0, 1], [2]] output_shape [1, 128, 3072] : tensor<128x3072xf32> into tensor<1x128x3072xf32> loc("mlp/up/batch"("examples/transformer_block.mlir":231:19))
  %sqrt_two = arith.constant 1.41421356 : f32
  %one = arith.constant 1.0 : f32
  %half = arith.constant 0.5 : f32
  %empty_1x128x3072 = tensor.empty() : tensor<1x128x3072xf32> loc("empty_1x128x3072"("examples/transformer_block.mlir":235:23))
  %mlp.up.gelu = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.up.batch : tensor<1x128x3072xf32>) outs(%empty_1x128x3072 : tensor<1x128x3072xf32>) {
  ^bb0(%a: f32, %out: f32):
    %z = arith.divf %a, %sqrt_two : f32
    %erf = math.erf %z : f32
    %twice_cdf = arith.addf %erf, %one : f32
    %cdf = arith.mulf %twice_cdf, %half : f32
    %r = arith.mulf %a, %cdf : f32
    linalg.yield %r : f32
  } -> tensor<1x128x3072xf32> loc("mlp/up/gelu"("examples/transformer_block.mlir":236:18))
  %mlp.down.rows = tensor.collapse_shape %mlp.up.gelu [[0, 1], [2]] : tensor<1x128x3072xf32> into tensor<128x3072xf32> loc("mlp/down/rows"("examples/transformer_block.mlir":246:20))
  %mlp.down.weights = arith.constant dense_resource<elided_12> : tensor<3072x768xf32>
  %mlp.down.matmul = linalg.matmul
      ins(%mlp.down.rows, %mlp.down.weights : tensor<128x3072xf32>, tensor<3072x768xf32>) outs(%zero_128x768 : tensor<128x768xf32>) -> tensor<128x768xf32> loc("mlp/down/matmul"("examples/transformer_block.mlir":248:22))
  %mlp.down.bias = arith.constant dense_resource<elided_13> : tensor<768xf32>
  %mlp.down.biased = linalg.generic {indexing_maps = [#each2, #per_channel2, #each2], iterator_types = ["parallel", "parallel"]}
      ins(%mlp.down.matmul, %mlp.down.bias : tensor<128x768xf32>, tensor<768xf32>) outs(%empty_128x768 : tensor<128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<128x768xf32> loc("mlp/down/biased"("examples/transformer_block.mlir":251:22))
  %mlp.down.batch = tensor.expand_shape %mlp.down.biased [[0, 1], [2]] output_shape [1, 128, 768] : tensor<128x768xf32> into tensor<1x128x768xf32> loc("mlp/down/batch"("examples/transformer_block.mlir":257:21))
  %mlp.residual = linalg.generic {indexing_maps = [#each3, #each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.down.batch, %attention.norm.biased : tensor<1x128x768xf32>, tensor<1x128x768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/residual"("examples/transformer_block.mlir":258:19))
  %mlp.norm.mean_sum = linalg.generic {indexing_maps = [#each3, #per_row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%mlp.residual : tensor<1x128x768xf32>) outs(%zero_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/mean_sum"("examples/transformer_block.mlir":264:24))
  %mlp.norm.mean = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.mean_sum : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/mean"("examples/transformer_block.mlir":270:20))
  %mlp.norm.centered = linalg.generic {indexing_maps = [#each3, #per_row3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.residual, %mlp.norm.mean : tensor<1x128x768xf32>, tensor<1x128x1xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/norm/centered"("examples/transformer_block.mlir":276:24))
  %mlp.norm.squared = linalg.generic {indexing_maps = [#each3, #each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.centered, %mlp.norm.centered : tensor<1x128x768xf32>, tensor<1x128x768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/norm/squared"("examples/transformer_block.mlir":282:23))
  %mlp.norm.variance_sum = linalg.generic {indexing_maps = [#each3, #per_row3], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%mlp.norm.squared : tensor<1x128x768xf32>) outs(%zero_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %out : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/variance_sum"("examples/transformer_block.mlir":288:28))
  %mlp.norm.variance = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.variance_sum : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.divf %a, %width : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/variance"("examples/transformer_block.mlir":294:24))
  %mlp.norm.nonzero = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.variance : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %a, %epsilon : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/nonzero"("examples/transformer_block.mlir":300:23))
  %mlp.norm.rsqrt = linalg.generic {indexing_maps = [#each3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.nonzero : tensor<1x128x1xf32>) outs(%empty_1x128x1 : tensor<1x128x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = math.rsqrt %a : f32
    linalg.yield %r : f32
  } -> tensor<1x128x1xf32> loc("mlp/norm/rsqrt"("examples/transformer_block.mlir":306:21))
  %mlp.norm.normalized = linalg.generic {indexing_maps = [#each3, #per_row3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.centered, %mlp.norm.rsqrt : tensor<1x128x768xf32>, tensor<1x128x1xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/norm/normalized"("examples/transformer_block.mlir":312:26))
  %mlp.norm.scale = arith.constant dense_resource<elided_14> : tensor<768xf32>
  %mlp.norm.scaled = linalg.generic {indexing_maps = [#each3, #per_channel3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.normalized, %mlp.norm.scale : tensor<1x128x768xf32>, tensor<768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/norm/scaled"("examples/transformer_block.mlir":319:22))
  %mlp.norm.bias = arith.constant dense_resource<elided_15> : tensor<768xf32>
  %mlp.norm.biased = linalg.generic {indexing_maps = [#each3, #per_channel3, #each3], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%mlp.norm.scaled, %mlp.norm.bias : tensor<1x128x768xf32>, tensor<768xf32>) outs(%empty_1x128x768 : tensor<1x128x768xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<1x128x768xf32> loc("mlp/norm/biased"("examples/transformer_block.mlir":326:22))
  return %mlp.norm.biased : tensor<1x128x768xf32>
}
