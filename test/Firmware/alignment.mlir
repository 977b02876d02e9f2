// The header asks for the alignment that the program assumes, and for no more.

// DEFINE: %{entry} =
// DEFINE: %{flags} =
// DEFINE: %{asks} = berth compile %s --entry %{entry} %{flags} --emit llvm -o /dev/null --header - | \
// DEFINE:   sed -n 's/.*_\(INPUT\|RESULT\)._ALIGNMENT[_A-Z]* //p' | xargs | grep -x

// `berth run` gives it too: each function stops if its address has less.
// RUN: for entry in views chosen stated stored odd; do for io in arg arena; do \
// RUN:   berth run %s --entry $entry --io $io --results arg --align 4 --check || exit 1; done; done

func.func private @insist(%m: memref<?xf32, strided<[1], offset: ?>>, %bytes: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
      : memref<?xf32, strided<[1], offset: ?>> -> memref<f32>, index, index, index
  %start = memref.extract_aligned_pointer_as_index %m : memref<?xf32, strided<[1], offset: ?>> -> index
  %skipped = arith.muli %offset, %c4 : index
  %address = arith.addi %start, %skipped : index
  %excess = arith.remui %address, %bytes : index
  %aligned = arith.cmpi eq, %excess, %c0 : index
  cf.assert %aligned, "misaligned"
  return
}

!row = memref<?xf32, strided<[1], offset: ?>>

func.func private @first(%m: !row) -> f32 {
  %c0 = arith.constant 0 : index
  %c256 = arith.constant 256 : index
  call @insist(%m, %c256) : (!row, index) -> ()
  %a = memref.assume_alignment %m, 256 : !row
  %v = memref.load %a[%c0] : !row
  return %v : f32
}

// REDEFINE: %{entry} = views
// RUN: %{asks} '2 256 4'
func.func @views(%plain: memref<3xi16>, %m: memref<8x64xf32>, %i: index) -> memref<f32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<8x64xf32> into memref<512xf32>
  %c64 = arith.constant 64 : index
  %at = arith.muli %i, %c64 : index
  %row = memref.subview %flat[%at] [%c64] [1] : memref<512xf32> to !row
  %v = call @first(%row) : (!row) -> f32
  %r = memref.alloc() {alignment = 4} : memref<f32>
  memref.store %v, %r[] : memref<f32>
  return %r : memref<f32>
}

func.func private @same(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

// The third goes through the same function, but never meets the assumption.
// REDEFINE: %{entry} = chosen
// RUN: %{asks} '256 256 4'
func.func @chosen(%a: memref<4xf32>, %b: memref<4xf32>, %other: memref<4xf32>, %c: i1) -> f32 {
  %passed = call @same(%a) : (memref<4xf32>) -> memref<4xf32>
  %unused = call @same(%other) : (memref<4xf32>) -> memref<4xf32>
  cf.cond_br %c, ^use(%passed : memref<4xf32>), ^use(%b : memref<4xf32>)
^use(%m: memref<4xf32>):
  %row = memref.cast %m : memref<4xf32> to !row
  %f = func.constant @first : (!row) -> f32
  %v = func.call_indirect %f(%row) : (!row) -> f32
  return %v : f32
}

// REDEFINE: %{entry} = stated
// RUN: %{asks} '128 32 16 8 512'
func.func @stated(%a: memref<8xf32> {llvm.align = 128 : i64}, %b: memref<8xf32>, %c: memref<8xf32>, %bytes: memref<8xi8>)
    -> (memref<4xf32> {llvm.align = 512 : i64}) {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %row = memref.cast %a : memref<8xf32> to !row
  call @insist(%row, %c128) : (!row, index) -> ()
  %v = vector.load %b[%c0] {alignment = 32} : memref<8xf32>, vector<8xf32>
  %x = vector.extract %v[1] : f32 from vector<8xf32>
  memref.store %x, %c[%c0] {alignment = 16} : memref<8xf32>
  %wide = memref.view %bytes[%c0][] : memref<8xi8> to memref<f64>
  %y = arith.extf %x : f32 to f64
  memref.store %y, %wide[] : memref<f64>
  %r = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%r : memref<4xf32>)
  return %r : memref<4xf32>
}

// REDEFINE: %{entry} = stored
// RUN: %{asks} 256
memref.global "private" @latest : memref<memref<5xf32>> = uninitialized
func.func @stored(%m: memref<5xf32>) -> f32 {
  %latest = memref.get_global @latest : memref<memref<5xf32>>
  memref.store %m, %latest[] : memref<memref<5xf32>>
  %again = memref.load %latest[] : memref<memref<5xf32>>
  %row = memref.cast %again : memref<5xf32> to !row
  %v = call @first(%row) : (!row) -> f32
  return %v : f32
}

// It is the fifth element that must be aligned.
// REDEFINE: %{entry} = odd
// RUN: %{asks} '256 240'
func.func @odd(%m: memref<8xf32>) -> f32 {
  %tail = memref.subview %m[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %row = memref.cast %tail : memref<4xf32, strided<[1], offset: 4>> to !row
  %v = call @first(%row) : (!row) -> f32
  return %v : f32
}

// A program that looks at the address takes any.
// REDEFINE: %{entry} = adaptive
// RUN: %{asks} 4
func.func @adaptive(%m: memref<8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c31 = arith.constant 31 : index
  %address = memref.extract_aligned_pointer_as_index %m : memref<8xf32> -> index
  %excess = arith.andi %address, %c31 : index
  %aligned = arith.cmpi eq, %excess, %c0 : index
  %r = scf.if %aligned -> f32 {
    %v = memref.load %m[%c0] {alignment = 32} : memref<8xf32>
    scf.yield %v : f32
  } else {
    %v = memref.load %m[%c0] : memref<8xf32>
    scf.yield %v : f32
  }
  return %r : f32
}

// An external function may count on --align for a buffer of the program's own.
// REDEFINE: %{entry} = exposed
// RUN: %{asks} '4 64'
func.func private @fill(memref<8xf32>, memref<8xf32>)
func.func @exposed(%m: memref<8xf32>) -> memref<8xf32> {
  %r = memref.alloc() : memref<8xf32>
  call @fill(%m, %r) : (memref<8xf32>, memref<8xf32>) -> ()
  return %r : memref<8xf32>
}

// Elements are as large and as aligned as the target has them.
// REDEFINE: %{entry} = elements
// RUN: %{asks} '1 32 8 2'
// REDEFINE: %{flags} = --target i686-linux-gnu
// RUN: %{asks} '1 32 4 2'
// RUN: berth compile %s --entry elements --emit llvm -o /dev/null --header - | \
// RUN:   sed -n 's/.*_INPUT._BYTES //p' | xargs | grep -x '10 64 8 12'
func.func @elements(%a: memref<10xvector<8xi1>>, %b: memref<2xvector<5xf32>>, %c: memref<f64>,
                    %d: memref<3xvector<2x4xi4>>) {
  return
}
