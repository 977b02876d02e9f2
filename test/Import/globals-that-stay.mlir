// Upstream has no global with its data in a file, nor one of strings.

// RUN: berth compile %s | FileCheck %s --implicit-check-not=memref.global
// CHECK: "krnl.global"{{.*}}name = "in_a_file"
// CHECK: "krnl.global"{{.*}}name = "words"{{.*}} -> memref<2x!krnl.string>

func.func @main() {
  %weights = "krnl.global"() <{name = "in_a_file", offset = 0, shape = [2]}> : () -> memref<2xf32>
  %words = "krnl.global"() <{name = "words", shape = [2], value = dense<["yes", "no"]> : tensor<2x!krnl.string>}> : () -> memref<2x!krnl.string>
  "krnl.call"(%weights, %words) <{funcName = "look"}> : (memref<2xf32>, memref<2x!krnl.string>) -> ()
  return
}
