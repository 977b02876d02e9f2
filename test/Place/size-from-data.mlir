// A buffer whose size is read from memory stays on the heap, and is freed: the
// checked run fails on a leak. Its static neighbour is still placed.

// RUN: %returns 9 %s
// RUN: berth compile -O1 %s -o /dev/null --json - | %plan \
// RUN:   'sized.placement == "heap" and sized.bytes is None and sized.offset is None' \
// RUN:   'sized.reason' 'static.placement == "fixed"'

memref.global "private" @count : memref<index> = dense<20>

func.func @main() -> i32 {
  %c19 = arith.constant 19 : index
  %nine = arith.constant 9 : i32
  %static = memref.alloc() : memref<i32> loc("static")
  memref.store %nine, %static[] : memref<i32>
  %global = memref.get_global @count : memref<index>
  %count = memref.load %global[] : memref<index>
  %sized = memref.alloc(%count) : memref<?xi32> loc("sized")
  %x = memref.load %static[] : memref<i32>
  linalg.fill ins(%x : i32) outs(%sized : memref<?xi32>)
  %result = memref.load %sized[%c19] : memref<?xi32>
  return %result : i32
}
