// A memory space is the same however its number is spelled.

// RUN: %returns 12 %s

// There is one arena for it, and the flags for its number apply.
// RUN: berth compile %s -O1 --align 1=256 --workspace 1=arg --json - -o %t | \
// RUN:   %plan 'scratchpad_bytes == 3 * 1024' 'a.offset %% 256 == b.offset %% 256 == c.offset %% 256 == 0'
// RUN: grep 'func.func @main(%%arg0: memref<?xi8, 1 : i32> {[^}]*})' %t
// RUN: berth verify %t
// RUN: berth compile %s -O1 --emit obj -o %t.o --header %t.h
// RUN: grep WORKSPACE_1_BYTES %t.h | diff - <(echo '#define MAIN_WORKSPACE_1_BYTES 2496')
// RUN: berth compile %s -O1 --emit obj -o %t.o --section 1=.fast
// RUN: llvm-readelf -S %t.o | grep '\.fast  *NOBITS  *0* [0-9a-f]* 0009c0 '

// All of it counts toward the scratchpad.
// RUN: for level in -O0 -O1; do %exits 3 berth compile %s $level --scratchpad 2KiB || exit 1; done

// A program with one spelling keeps it, for the buffers of staging too.
// RUN: sed 's/xi32, 1\( : index\)\?>/xi32, 1 : i32>/g' %s | berth compile - --scratchpad 4KiB -o %t
// RUN: grep dma_start %t && not grep ', 1>' %t

memref.global "private" constant @ones : memref<200xi32> = dense<1>

func.func @main() -> i32 {
  %ones = memref.get_global @ones : memref<200xi32>
  %a = memref.alloc() : memref<200xi32, 1 : i32> loc("a")
  %b = memref.alloc() : memref<200xi32, 1> loc("b")
  %c = memref.alloc() : memref<200xi32, 1 : index> loc("c")
  affine.for %i = 0 to 200 {
    %one = affine.load %ones[%i] : memref<200xi32>
    %two = arith.addi %one, %one : i32
    %four = arith.addi %two, %two : i32
    %six = arith.addi %four, %two : i32
    affine.store %two, %a[%i] : memref<200xi32, 1 : i32>
    affine.store %four, %b[199 - %i] : memref<200xi32, 1>
    affine.store %six, %c[%i] : memref<200xi32, 1 : index>
  }
  %x = affine.load %a[7] : memref<200xi32, 1 : i32>
  %y = affine.load %b[8] : memref<200xi32, 1>
  %z = affine.load %c[9] : memref<200xi32, 1 : index>
  %xy = arith.addi %x, %y : i32
  %sum = arith.addi %xy, %z : i32
  return %sum : i32
}
