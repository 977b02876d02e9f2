func.func private @look(memref<4xi32>) -> i1

func.func @descend() {
  %buffer = memref.alloc() : memref<4xi32>
  %more = func.call @look(%buffer) : (memref<4xi32>) -> i1
  scf.if %more {
    func.call @descend() : () -> ()
    func.call @look(%buffer) : (memref<4xi32>) -> i1
  }
  return
}
