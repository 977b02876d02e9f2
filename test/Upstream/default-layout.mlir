// Elements have the size that the machine gives them: an i96 has 16 bytes, and
// an index 8, whatever the module states.

// Stock translation allocates 12 bytes for each `i96`.
// RUN: mlir-opt --convert-linalg-to-loops --lower-affine --convert-scf-to-cf --convert-to-llvm %s \
// RUN:   | mlir-translate --mlir-to-llvmir | grep "@malloc(i64 192)"

// RUN: berth run -O0 --check %s | grep -x 7
// RUN: sed 's/^module/& attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}/' %s > %t.mlir
// RUN: berth run -O1 --check %t.mlir | grep -x 7

module {
  func.func @main() -> i32 {
    %three = arith.constant 3 : i96
    %four = arith.constant 4 : index
    %a = memref.alloc() : memref<16xi96>
    %b = memref.alloc() : memref<16xindex>
    linalg.fill ins(%three : i96) outs(%a : memref<16xi96>)
    linalg.fill ins(%four : index) outs(%b : memref<16xindex>)
    %x = affine.load %a[15] : memref<16xi96>
    %y = affine.load %b[15] : memref<16xindex>
    %narrow = arith.trunci %x : i96 to i32
    %number = arith.index_cast %y : index to i32
    %sum = arith.addi %narrow, %number : i32
    return %sum : i32
  }
}
