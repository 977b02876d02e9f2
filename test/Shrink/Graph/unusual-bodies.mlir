// Bodies that use more than their arguments are rewritten rightly, or left.

// RUN: berth run %s --entry dynamic_stride --check
// RUN: berth run %s --entry affine_symbol --check

#id = affine_map<(i, j) -> (i, j)>
!row = memref<1x4096xf32>
!strided = memref<1x4096xf32, strided<[?, 1]>>

func.func @dynamic_stride(%x: !row) -> !row {
  %c0 = arith.constant 0 : index
  %exp = memref.alloc() : !row
  %table = memref.alloc() : !row
  %abs = memref.alloc() : !row
  %out = memref.alloc() : !row
  linalg.exp ins(%x : !row) outs(%exp : !row)
  linalg.negf ins(%exp : !row) outs(%table : !row)
  linalg.abs ins(%x : !row) outs(%abs : !row)
  %view = memref.cast %table : !row to !strided
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%abs : !row) outs(%out : !row) {
  ^bb0(%in: f32, %unused: f32):
    %j = linalg.index 1 : index
    %loaded = memref.load %view[%c0, %j] : !strided
    %sum = arith.addf %loaded, %in : f32
    linalg.yield %sum : f32
  }
  return %out : !row
}

// An element may be a symbol, but the induction variable that it holds may not.
func.func @affine_symbol() -> memref<64x64xi32> {
  %out = memref.alloc() : memref<64x64xi32>
  affine.for %step = 0 to 2 {
    %steps = memref.alloc() : memref<64x64xindex>
    linalg.fill ins(%step : index) outs(%steps : memref<64x64xindex>)
    linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
        ins(%steps : memref<64x64xindex>) outs(%out : memref<64x64xi32>) {
    ^bb0(%in: index, %unused: i32):
      %triple = affine.apply affine_map<()[s] -> (s * 3)>()[%in]
      %integer = arith.index_cast %triple : index to i32
      linalg.yield %integer : i32
    }
  }
  return %out : memref<64x64xi32>
}
