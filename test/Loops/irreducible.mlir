// A loop with two entries, each of whose blocks replaces the carried buffer.
// It enters at ^triple and runs five blocks: 1 * 3 * 2 * 3 * 2 * 3.

// RUN: %returns 108 %s
// RUN: %allocates 1 %s
// RUN: berth compile -O1 --align 4 %s -o /dev/null --json - | %plan 'arena_bytes == 2 * 32'

func.func private @run(%n: index, %which: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %first = memref.alloc() : memref<8xi32>
  linalg.fill ins(%one : i32) outs(%first : memref<8xi32>)
  cf.switch %which : i32, [default: ^double(%first, %c1 : memref<8xi32>, index),
                           7: ^triple(%first, %c1 : memref<8xi32>, index)]
^double(%a: memref<8xi32>, %i: index):
  %twice = memref.alloc() : memref<8xi32>
  linalg.add ins(%a, %a : memref<8xi32>, memref<8xi32>) outs(%twice : memref<8xi32>)
  %next = arith.addi %i, %c1 : index
  cf.br ^triple(%twice, %next : memref<8xi32>, index)
^triple(%b: memref<8xi32>, %j: index):
  %thrice = memref.alloc() : memref<8xi32>
  linalg.add ins(%b, %b : memref<8xi32>, memref<8xi32>) outs(%thrice : memref<8xi32>)
  linalg.add ins(%b, %thrice : memref<8xi32>, memref<8xi32>) outs(%thrice : memref<8xi32>)
  %k = arith.addi %j, %c1 : index
  %more = arith.cmpi ult, %j, %n : index
  cf.cond_br %more, ^double(%thrice, %k : memref<8xi32>, index), ^done
^done:
  %result = memref.load %thrice[%c1] : memref<8xi32>
  return %result : i32
}

func.func @main() -> i32 {
  %n = arith.constant 5 : index
  %which = arith.constant 7 : i32
  %result = call @run(%n, %which) : (index, i32) -> i32
  return %result : i32
}
