// A callee's temporary and its result lie in the caller's arena. During a call
// its argument, its temporary and its result are live: 3 * 400 bytes.

// RUN: %returns 16 %s
// RUN: %allocates 1 %s
// RUN: berth compile -O1 --align 4 %s -o %t --json - | %plan 'arena_bytes == 1200 and proven' \
// RUN:   '[b.name for b in buffers][3:] == ["@quadruple/half", "@quadruple#2/half"]' \
// RUN:   'not share(a, buffers[3]) and not share(out, buffers[3])'
// RUN: grep -c "call @quadruple" %t | grep -x 2

// A planned program can be planned again, to the same size.
// RUN: berth compile -O1 --align 4 %t -o %t.again --json - | %plan 'arena_bytes == 1200'
// RUN: berth run --check %t.again | grep -x 16

// The callee's arena must be aligned as the callee takes it to be.
// RUN: sed '/func.func private/s/berth.alignment = 4/berth.alignment = 4096/' %t > %t.bad
// RUN: %exits 1 berth verify %t.bad 2>&1 | grep "the arena of 'quadruple' is misaligned"

func.func private @quadruple(%in: memref<100xi32>) -> memref<100xi32> {
  %half = memref.alloc() : memref<100xi32> loc("half")
  %out = memref.alloc() : memref<100xi32> loc("out")
  linalg.add ins(%in, %in : memref<100xi32>, memref<100xi32>) outs(%half : memref<100xi32>)
  linalg.add ins(%half, %half : memref<100xi32>, memref<100xi32>) outs(%out : memref<100xi32>)
  return %out : memref<100xi32>
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<100xi32> loc("a")
  linalg.fill ins(%one : i32) outs(%a : memref<100xi32>)
  %b = call @quadruple(%a) : (memref<100xi32>) -> memref<100xi32>
  %c = call @quadruple(%b) : (memref<100xi32>) -> memref<100xi32>
  %result = memref.load %c[%c1] : memref<100xi32>
  return %result : i32
}
