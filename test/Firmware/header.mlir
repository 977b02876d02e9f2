// A C program calls the object through its header alone.

// DEFINE: %{entry} =
// DEFINE: %{flags} =
// DEFINE: %{check} = berth compile %s --entry %{entry} %{flags} -o %t/model.o --header %t/model.h && \
// DEFINE:   clang -std=c11 -pedantic -Wall -Werror -DCALL_%{entry} -I %t %S/Inputs/callers.c %t/model.o \
// DEFINE:     -Wl,--gc-sections -o %t/program && %t/program
// RUN: mkdir -p %t

// REDEFINE: %{entry} = main
// REDEFINE: %{flags} = --emit obj -O1
// RUN: %{check}
// RUN: llvm-nm -u %t/model.o | not grep -E 'malloc|free|memrefCopy'
// RUN: berth compile %s --emit obj -o %t/model.o 2>&1 | not grep warning
// RUN: clang++ -fsyntax-only -x c++ %t/model.h
// REDEFINE: %{flags} = --emit obj --cpu native --io arena
// RUN: %{check}
// REDEFINE: %{flags} = --emit obj --io arena --section 0=.arena -O1
// RUN: %{check}
// RUN: llvm-readelf -S %t/model.o | grep '\.arena .*NOBITS'
func.func @main(%x: tensor<2x3xf32>, %scale: f32, %twice: i1) -> (tensor<3x2xf32>, f32) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0]
  %first = tensor.extract %t[%c0, %c0] : tensor<3x2xf32>
  %sum = arith.addf %scale, %scale : f32
  %factor = arith.select %twice, %sum, %scale : f32
  %s = tensor.splat %factor : tensor<3x2xf32>
  %y = arith.mulf %t, %s : tensor<3x2xf32>
  return %y, %first : tensor<3x2xf32>, f32
}

// REDEFINE: %{entry} = dynamic
// REDEFINE: %{flags} = --emit obj -O1
// RUN: %{check}
func.func @dynamic(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %squares = arith.muli %x, %x : tensor<?xi32>
  %y = tensor.generate %n {
  ^bb0(%i: index):
    %c1 = arith.constant 1 : index
    %last = arith.subi %n, %c1 : index
    %j = arith.subi %last, %i : index
    %v = tensor.extract %squares[%j] : tensor<?xi32>
    tensor.yield %v : i32
  } : tensor<?xi32>
  return %y : tensor<?xi32>
}

// REDEFINE: %{entry} = donated
// REDEFINE: %{flags} = --emit obj --donate 0
// RUN: %{check}
func.func @donated(%x: tensor<?xi32>, %i: index, %v: i32) -> tensor<?xi32> {
  %y = tensor.insert %v into %x[%i] : tensor<?xi32>
  return %y : tensor<?xi32>
}

// RUN: berth compile %s --entry staged --scratchpad 256 --dma copy --section 1=.fast --emit llvm \
// RUN:   -o %t/model.ll --header %t/model.h
// RUN: clang -Wno-override-module -DCALL_staged -I %t %S/Inputs/callers.c %t/model.ll -o %t/program
// RUN: %t/program
// RUN: llvm-readelf -S %t/program | grep '\.fast .*NOBITS'
func.func @staged(%a: memref<500xi32>) {
  linalg.add ins(%a, %a : memref<500xi32>, memref<500xi32>) outs(%a : memref<500xi32>)
  return
}
