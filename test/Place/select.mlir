// A use of a selected buffer keeps both candidates live. @main takes each once,
// and returns (1 + 100) + (2 + 100).

// RUN: %returns 203 %s
// RUN: berth compile -O1 %s --entry pick -o /dev/null --json - | %plan \
// RUN:   'not share(a, b) and not share(a, later) and not share(b, later)'

func.func @pick(%first: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %hundred = arith.constant 100 : i32
  %a = memref.alloc() : memref<i32> loc("a")
  %b = memref.alloc() : memref<i32> loc("b")
  memref.store %one, %a[] : memref<i32>
  memref.store %two, %b[] : memref<i32>
  %either = arith.select %first, %a, %b : memref<i32>
  %later = memref.alloc() : memref<i32> loc("later")
  memref.store %hundred, %later[] : memref<i32>
  %y = memref.load %later[] : memref<i32>
  %x = memref.load %either[] : memref<i32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func @main() -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %x = call @pick(%true) : (i1) -> i32
  %y = call @pick(%false) : (i1) -> i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
