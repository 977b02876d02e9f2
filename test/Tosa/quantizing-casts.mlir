// Quantization rounds ties to even and saturates, with the scale and the zero
// point of the tensor, of the element's axis, or of its block.

// RUN: %prints %s -O0 -O2

func.func private @printMemrefF32(tensor<*xf32>)
func.func private @print(%x: tensor<2x4xf32>) {
  %any = tensor.cast %x : tensor<2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

!floats = tensor<2x4xf32>
!whole = tensor<2x4x!quant.uniform<u8:f32, 2.0:200>>
!columns = tensor<2x4x!quant.uniform<i8<-7:7>:f32:1, {1.0, 2.0:1, 4.0, 8.0:-7}>>
!blocks = tensor<2x4x!quant.uniform<u8:f32:{0:1, 1:2}, {{1.0:130, 2.0}, {4.0, 8.0:250}}>>

func.func @main() -> i32 {
  %x = arith.constant dense<[[1.0, 3.0, 5.0, -3.0], [-900.0, 900.0, 7.0, 900.0]]> : !floats

  // PRINTS: [2, 4]: [[0, 4, 4, -4], [-400, 110, 8, 110]]
  %a = quant.qcast %x : !floats to !whole
  %b = quant.dcast %a : !whole to !floats
  call @print(%b) : (!floats) -> ()

  // PRINTS: [2, 4]: [[1, 4, 4, 0], [-7, 12, 8, 112]]
  %c = quant.qcast %x : !floats to !columns
  %d = quant.dcast %c : !columns to !floats
  call @print(%d) : (!floats) -> ()

  // PRINTS: [2, 4]: [[1, 3, 4, 0], [0, 900, 8, 40]]
  %e = quant.qcast %x : !floats to !blocks
  %f = quant.dcast %e : !blocks to !floats
  call @print(%f) : (!floats) -> ()

  %zero = arith.constant 0 : i32
  return %zero : i32
}
