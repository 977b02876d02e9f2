// A weight of rank 0 is elided, and so becomes an external symbol.

// RUN: not --crash env LLVM_DISABLE_SYMBOLIZATION=1 mlir-opt --convert-to-llvm %s
// RUN: berth compile %s --emit llvm | grep "@scale = external constant"

memref.global "private" constant @scale : memref<i32> = dense_resource<__elided__>

func.func @main() -> i32 {
  %scale = memref.get_global @scale : memref<i32>
  %a = memref.load %scale[] : memref<i32>
  return %a : i32
}
