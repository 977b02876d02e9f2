// What stands in for missing library functions gives the right bits. A board
// prints each case, and Inputs/judge.py works it out with exact fractions.

// DEFINE: %{target} =
// DEFINE: %{run} = clang --target=$(echo %{target} | sed 's/--cpu /-mcpu=/') -Os -ffreestanding -nostdlib \
// DEFINE:     -I %t -I %examples/cortex_m %S/Inputs/cases.c %examples/cortex_m/cortex_m.c %t/network.o \
// DEFINE:     -fuse-ld=lld -Wl,--gc-sections -T %examples/cortex_m/cortex_m.ld \
// DEFINE:     -o %t/firmware.elf && \
// DEFINE:   timeout 60 qemu-system-arm -machine mps2-an500 -display none -serial none -monitor none \
// DEFINE:     -semihosting -kernel %t/firmware.elf 2>&1 | %python %S/Inputs/judge.py
// DEFINE: %{check} = berth compile %s --target %{target} --emit obj -o %t/network.o --header %t/network.h && %{run}
// RUN: mkdir -p %t

// REDEFINE: %{target} = thumbv7em-none-eabihf --cpu cortex-m7
// RUN: %{check}

// An M3 has no FPU. The board is still an M7, and does its basic arithmetic.
// RUN: berth compile %s --target thumbv7m-none-eabi --cpu cortex-m3 --emit obj -o %t/network.o --header %t/network.h
// REDEFINE: %{target} = thumbv7em-none-eabi --cpu cortex-m7 -mfloat-abi=softfp
// RUN: %{run}

func.func private @bits16(%x: i16) -> i64 {
  %r = arith.extui %x : i16 to i64
  return %r : i64
}

func.func private @bits32(%x: f32) -> i64 {
  %i = arith.bitcast %x : f32 to i32
  %r = arith.extui %i : i32 to i64
  return %r : i64
}

func.func private @upper(%x: i64) -> f32 {
  %c32 = arith.constant 32 : i64
  %top = arith.shrui %x, %c32 : i64
  %word = arith.trunci %top : i64 to i32
  %r = arith.bitcast %word : i32 to f32
  return %r : f32
}

func.func private @fold(%x: i128) -> i64 {
  %c64 = arith.constant 64 : i128
  %high = arith.shrui %x, %c64 : i128
  %both = arith.xori %x, %high : i128
  %r = arith.trunci %both : i128 to i64
  return %r : i64
}

func.func @forward(%op: index, %a: i64, %b: i64, %c: i64, %cell: memref<i64>) -> i64 {
  %c64 = arith.constant 64 : i128
  %d = arith.bitcast %a : i64 to f64
  %e = arith.bitcast %b : i64 to f64
  %f = call @upper(%a) : (i64) -> f32
  %high = arith.extui %a : i64 to i128
  %low = arith.extui %b : i64 to i128
  %shifted = arith.shli %high, %c64 : i128
  %wide = arith.ori %shifted, %low : i128
  %result = scf.index_switch %op -> i64
  case 0 {
    %x = arith.truncf %f : f32 to f16
    %i = arith.bitcast %x : f16 to i16
    %r = func.call @bits16(%i) : (i16) -> i64
    scf.yield %r : i64
  }
  case 1 {
    %x = arith.truncf %d : f64 to f16
    %i = arith.bitcast %x : f16 to i16
    %r = func.call @bits16(%i) : (i16) -> i64
    scf.yield %r : i64
  }
  case 2 {
    %x = arith.truncf %f : f32 to bf16
    %i = arith.bitcast %x : bf16 to i16
    %r = func.call @bits16(%i) : (i16) -> i64
    scf.yield %r : i64
  }
  case 3 {
    %x = arith.truncf %d : f64 to bf16
    %i = arith.bitcast %x : bf16 to i16
    %r = func.call @bits16(%i) : (i16) -> i64
    scf.yield %r : i64
  }
  case 4 {
    %i = arith.trunci %a : i64 to i16
    %h = arith.bitcast %i : i16 to f16
    %x = arith.extf %h : f16 to f32
    %r = func.call @bits32(%x) : (f32) -> i64
    scf.yield %r : i64
  }
  case 5 {
    memref.store %a, %cell[] : memref<i64>
    %old = memref.atomic_rmw addi %b, %cell[] : (i64, memref<i64>) -> i64
    %new = memref.load %cell[] : memref<i64>
    %r = arith.xori %old, %new : i64
    scf.yield %r : i64
  }
  case 6 {
    memref.store %a, %cell[] : memref<i64>
    %old = memref.atomic_rmw maxu %b, %cell[] : (i64, memref<i64>) -> i64
    %r = memref.load %cell[] : memref<i64>
    scf.yield %r : i64
  }
  case 7 {
    %v = vector.from_elements %d, %e : vector<2xf64>
    %x = vector.reduction <maximumf>, %v : vector<2xf64> into f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  case 8 {
    %v = vector.from_elements %d, %e, %d : vector<3xf64>
    %x = vector.reduction <minimumf>, %v : vector<3xf64> into f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  case 9 {
    %x = math.roundeven %f : f32
    %r = func.call @bits32(%x) : (f32) -> i64
    scf.yield %r : i64
  }
  case 10 {
    %x = math.roundeven %d : f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  case 11 {
    %x = arith.uitofp %wide : i128 to f32
    %r = func.call @bits32(%x) : (f32) -> i64
    scf.yield %r : i64
  }
  case 12 {
    %x = arith.sitofp %wide : i128 to f32
    %r = func.call @bits32(%x) : (f32) -> i64
    scf.yield %r : i64
  }
  case 13 {
    %x = arith.uitofp %wide : i128 to f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  case 14 {
    %x = arith.sitofp %wide : i128 to f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  case 15 {
    %x = arith.fptoui %f : f32 to i128
    %r = func.call @fold(%x) : (i128) -> i64
    scf.yield %r : i64
  }
  case 16 {
    %c15 = arith.constant 15 : i64
    %c44 = arith.constant 44 : i64
    %few = arith.andi %b, %c15 : i64
    %shift = arith.addi %few, %c44 : i64
    %small = arith.shrsi %a, %shift : i64
    %x = arith.sitofp %small : i64 to f16
    %i = arith.bitcast %x : f16 to i16
    %r = func.call @bits16(%i) : (i16) -> i64
    scf.yield %r : i64
  }
  case 17 {
    %i = arith.trunci %a : i64 to i16
    %h = arith.bitcast %i : i16 to f16
    %x = arith.fptosi %h : f16 to i128
    %r = func.call @fold(%x) : (i128) -> i64
    scf.yield %r : i64
  }
  case 18 {
    %x = arith.fptosi %d : f64 to i128
    %r = func.call @fold(%x) : (i128) -> i64
    scf.yield %r : i64
  }
  case 19 {
    %z = arith.bitcast %c : i64 to f64
    %x = math.fma %d, %e, %z : f64
    %r = arith.bitcast %x : f64 to i64
    scf.yield %r : i64
  }
  default {
    %y = func.call @upper(%b) : (i64) -> f32
    %z = func.call @upper(%c) : (i64) -> f32
    %x = math.fma %f, %y, %z : f32
    %r = func.call @bits32(%x) : (f32) -> i64
    scf.yield %r : i64
  }
  return %result : i64
}
