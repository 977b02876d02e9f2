// `llvm.noalias` saves the test for overlap, unless both arrays are written.

// RUN: berth compile %s --entry copies --scratchpad 512 -o %t 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: FileCheck %s --check-prefix=IR < %t
// RUN: %stages %s copies 512 'hits == 1'
// RUN: %stages %s one_matrix 512 'scratchpad_hit_share.triangles == 0'

// IR-LABEL: func.func @copies
// IR-NOT:     berth.compare
// IR:         dma_start
// IR-NOT:     berth.compare
// IR:         return
func.func @copies(%from: memref<400xi32>, %to: memref<400xi32> {llvm.noalias}) {
  linalg.copy ins(%from : memref<400xi32>) outs(%to : memref<400xi32>)
  return
}

// No element is reached through both arguments, so they may be one matrix. Each
// box has both triangles, and its write-back would undo the other's stores.
func.func private @triangles(%lower: memref<6x6xi32> {llvm.noalias}, %upper: memref<6x6xi32> {llvm.noalias}) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  // CHECK: :[[@LINE+1]]:3: remark: this 'affine.for' stays in slow memory whenever its arrays overlap
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 6 {
      affine.if affine_set<(i, j) : (i - j >= 0)>(%i, %j) {
        affine.store %one, %lower[%i, %j] : memref<6x6xi32>
      } else {
        affine.store %two, %upper[%i, %j] : memref<6x6xi32>
      }
    }
  }
  return
}

func.func @one_matrix(%a: memref<6x6xi32>) {
  call @triangles(%a, %a) : (memref<6x6xi32>, memref<6x6xi32>) -> ()
  return
}
