// A result that external code sees has the alignment of --align, and `berth run`
// gives it that. One that is only copied needs no more than its elements do.

// RUN: berth compile %s --entry shown --results arg --align 4096 | grep "not aligned to 4096"
// RUN: berth run %s --entry shown --results arg --align 4096 --check | grep -F "[5,  5]"
// RUN: berth compile %s --entry copied --results arg --align 4096 --copy-fn move -o %t
// RUN: grep "llvm.call @move" %t
// RUN: grep "'copied' is not aligned to 8" %t

memref.global "private" constant @numbers : memref<2xi64> = dense<[5, 6]>
func.func private @printMemrefI64(memref<*xi64>) attributes {llvm.emit_c_interface}

func.func @shown() -> memref<2xi64> {
  %five = arith.constant 5 : i64
  %result = memref.alloc() : memref<2xi64>
  linalg.fill ins(%five : i64) outs(%result : memref<2xi64>)
  %any = memref.cast %result : memref<2xi64> to memref<*xi64>
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  return %result : memref<2xi64>
}

func.func @copied() -> memref<2xi64> {
  %numbers = memref.get_global @numbers : memref<2xi64>
  return %numbers : memref<2xi64>
}
