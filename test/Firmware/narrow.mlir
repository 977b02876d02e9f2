// Tapes and vectors are right with 32-bit indices. The board fails if the stack
// passes its bound, and a Cortex-M0 pushes arguments below the frame.

// RUN: mkdir -p %t
// RUN: berth compile %s --entry forward -O1 --target thumbv6m-none-eabi --emit obj \
// RUN:   -o %t/network.o --header %t/network.h
// RUN: clang --target=thumbv7m-none-eabi -Os -ffreestanding -nostdlib -I %t -I %examples/cortex_m \
// RUN:   %S/Inputs/board.c %examples/cortex_m/cortex_m.c %t/network.o -fuse-ld=lld -Wl,--gc-sections \
// RUN:   -T %examples/cortex_m/cortex_m.ld -o %t/firmware.elf
// RUN: timeout 60 qemu-system-arm -machine mps2-an386 -display none -serial none -monitor none \
// RUN:   -semihosting -kernel %t/firmware.elf 2>&1 | FileCheck %s
// CHECK: {{^}} 3 6 16{{$}}

!tape = !berth.tape<tensor<?xi16>>
!view = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func private @push(%tape: !tape, %n: index) attributes {no_inline} {
  %one = arith.constant 1 : i16
  %t = tensor.splat %one[%n] : tensor<?xi16>
  berth.tape.push %tape, %t : !tape
  return
}

func.func @add(%a: !view, %b: !view, %c: !view, %d: !view, %e: !view, %f: !view, %g: !view, %h: !view)
    attributes {passthrough = ["noinline"]} {
  linalg.add ins(%a, %b : !view, !view) outs(%c : !view)
  linalg.add ins(%c, %d : !view, !view) outs(%e : !view)
  linalg.add ins(%e, %f : !view, !view) outs(%g : !view)
  linalg.add ins(%g, %h : !view, !view) outs(%a : !view)
  return
}

func.func @forward(%n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32

  %tape = berth.tape.create : !tape
  call @push(%tape, %n) : (!tape, index) -> ()
  %t = berth.tape.pop %tape : !tape
  %size = tensor.dim %t, %c0 : tensor<?xi16>
  %popped = arith.index_cast %size : index to i32

  %steps = vector.step : vector<4xindex>
  %all = vector.reduction <add>, %steps : vector<4xindex> into index
  %summed = arith.index_cast %all : index to i32

  %m = memref.alloc() : memref<8x8xi32>
  linalg.fill ins(%one : i32) outs(%m : memref<8x8xi32>)
  %v = memref.cast %m : memref<8x8xi32> to !view
  call @add(%v, %v, %v, %v, %v, %v, %v, %v) : (!view, !view, !view, !view, !view, !view, !view, !view) -> ()
  %square = vector.transfer_read %m[%n, %n], %one {in_bounds = [true, true]} : memref<8x8xi32>, vector<2x2xi32>
  %doubled = vector.extract %square[1, 1] : i32 from vector<2x2xi32>
  return %popped, %summed, %doubled : i32, i32, i32
}
