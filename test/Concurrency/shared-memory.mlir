// Memory that the threads of a workgroup share is left as written, however its
// space is spelled: the program comes out with nothing but marks added.

// DEFINE: %{space} =
// DEFINE: %{check} = sed 's/SPACE/%{space}/' %s > %t.in && \
// DEFINE:   berth compile %t.in 2> %t.said | sed 's/ {berth[^}]*}//' > %t.out && \
// DEFINE:   mlir-opt %t.in | diff -B - %t.out && \
// DEFINE:   grep "remark: .*the threads of a workgroup share it" %t.said | count 4

// REDEFINE: %{space} = #gpu.address_space<workgroup>
// RUN: %{check}
// REDEFINE: %{space} = 3
// RUN: %{check}
// REDEFINE: %{space} = #spirv.storage_class<Workgroup>
// RUN: %{check}
// REDEFINE: %{space} = "shared"
// RUN: %{check}
// REDEFINE: %{space} = {bank = 2}
// RUN: %{check}

// With no sign of a device, 3 is a space like any other.
// RUN: sed 's/SPACE/3/; /gpu.barrier/d; /^func.func @per_block/,$d' %s | berth compile -O1 - | grep "memref.view .*, 3>"

!s = memref<64xi32, SPACE>

// The two must not share bytes, and each store must stay above its barrier.
func.func @exchange(%io: memref<64xi32>, %me: index, %peer: index) {
  %a = memref.alloc() : !s
  %b = memref.alloc() : !s
  %v = memref.load %io[%me] : memref<64xi32>
  memref.store %v, %a[%me] : !s
  gpu.barrier
  %x = memref.load %a[%peer] : !s
  memref.store %x, %b[%me] : !s
  gpu.barrier
  %y = memref.load %b[%peer] : !s
  memref.store %y, %io[%me] : memref<64xi32>
  return
}

func.func @per_block(%io: memref<8x64xi32>) {
  scf.forall (%block) in (8) {
    %a = memref.alloc() : !s
    %stack = memref.alloca() : memref<4096xi32, SPACE>
    scf.forall (%me) in (64) {
      %v = memref.load %io[%block, %me] : memref<8x64xi32>
      memref.store %v, %a[%me] : !s
      memref.store %v, %stack[%me] : memref<4096xi32, SPACE>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}

// No thread may free it.
func.func @in_launch(%io: memref<64xi32>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
      threads(%x, %y, %z) in (%sx = %n, %sy = %n, %sz = %n) {
    %a = memref.alloc() : !s
    %v = memref.load %a[%x] : !s
    memref.store %v, %io[%x] : memref<64xi32>
    gpu.terminator
  }
  return
}
