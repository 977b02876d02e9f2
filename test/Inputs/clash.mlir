// A planned program in which 'b' has been moved from offset 64 onto 'a'. Apart,
// they give 3 + 4 = 7; as it stands, the 4 overwrites the 3 and it returns 8.

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %arena = memref.alloc() {alignment = 64, berth.arena} : memref<128xi8>
  %a = memref.view %arena[%c0][] {berth.buffer = "a"} : memref<128xi8> to memref<16xi32>
  %b = memref.view %arena[%c0][] {berth.buffer = "b"} : memref<128xi8> to memref<16xi32>
  memref.store %three, %a[%c0] : memref<16xi32>
  memref.store %four, %b[%c0] : memref<16xi32>
  %x = memref.load %a[%c0] : memref<16xi32>
  %y = memref.load %b[%c0] : memref<16xi32>
  %sum = arith.addi %x, %y : i32
  memref.dealloc %arena {berth.free} : memref<128xi8>
  return %sum : i32
}
