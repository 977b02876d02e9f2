// What only the type of an integer says of a size must neither overflow nor
// reserve all that the type allows.

// RUN: %returns 111 %s
// RUN: berth compile %s -O1 --entry wide --bound 0=16 -o /dev/null --json - | %plan 'arena_bytes < 1024'

memref.global @byte : memref<i8> = dense<100>
memref.global @word : memref<i32> = dense<8>

// The byte is at most 127, and 127 + 1 is -128, though 100 + 1 is not.
func.func @narrow(%n: index) -> i32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i8
  %global = memref.get_global @byte : memref<i8>
  %byte = memref.load %global[] : memref<i8>
  %next = arith.addi %byte, %one : i8
  %some = arith.index_cast %next : i8 to index
  %size = arith.addi %some, %n : index
  %a = memref.alloc(%size) : memref<?xi32>
  %value = arith.index_cast %size : index to i32
  linalg.fill ins(%value : i32) outs(%a : memref<?xi32>)
  %last = arith.subi %size, %c1 : index
  %result = memref.load %a[%last] : memref<?xi32>
  return %result : i32
}

// A quarter of an i32 is below 2^29, and so many rows would take 128 TiB.
func.func @wide(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %global = memref.get_global @word : memref<i32>
  %word = memref.load %global[] : memref<i32>
  %some = arith.index_cast %word : i32 to index
  %rows = affine.apply affine_map<(a, b) -> (a floordiv 4 + b)>(%some, %n)
  %a = memref.alloc(%rows) : memref<?x65536xi32>
  %value = arith.index_cast %rows : index to i32
  linalg.fill ins(%value : i32) outs(%a : memref<?x65536xi32>)
  %result = memref.load %a[%c0, %c0] : memref<?x65536xi32>
  return %result : i32
}

memref.global @four : memref<index> = dense<4>

func.func @main() -> i32 {
  %global = memref.get_global @four : memref<index>
  %n = memref.load %global[] : memref<index>
  %a = call @narrow(%n) : (index) -> i32
  %b = call @wide(%n) : (index) -> i32
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
