// Three buffers of 400 bytes in a chain: a = 3, b = a + a, c = b * b. Only
// neighbours are live together, so a and c can share. It returns 36.

func.func @main() -> i32 {
  %three = arith.constant 3 : i32
  %last = arith.constant 99 : index
  %a = memref.alloc() : memref<100xi32> loc("a"("net.py":1:1))
  %b = memref.alloc() : memref<100xi32> loc("b"("net.py":2:1))
  %c = memref.alloc() : memref<100xi32> loc("c"("net.py":3:1))
  linalg.fill ins(%three : i32) outs(%a : memref<100xi32>)
  linalg.add ins(%a, %a : memref<100xi32>, memref<100xi32>) outs(%b : memref<100xi32>)
  linalg.mul ins(%b, %b : memref<100xi32>, memref<100xi32>) outs(%c : memref<100xi32>)
  %result = memref.load %c[%last] : memref<100xi32>
  return %result : i32
}
