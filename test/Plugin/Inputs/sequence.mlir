// Puts its argument in a sequence, and reads an element of it back.

!s = !berth.seq<tensor<4xf32>>

func.func @f(%x: tensor<4xf32>, %p: index) -> f32 {
  %empty = berth.seq.empty : !s
  %one = berth.seq.insert %x into %empty : tensor<4xf32> into !s
  %y = berth.seq.at %one[%p] : !s -> tensor<4xf32>
  %first = tensor.extract %y[%p] : tensor<4xf32>
  return %first : f32
}
