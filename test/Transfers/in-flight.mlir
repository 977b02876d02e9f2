// While a transfer reads elements 0, 1, 4 and 5 of %slow and writes 0 to 3 of
// %fast, one of the lines that start with a name is put in. The program carries
// Berth's marks, so it runs as it stands.

// DEFINE: %{case} =
// DEFINE: %{edit} = sed 's|// %{case}> ||' %s
// DEFINE: %{passes} = %{edit} | berth run --check - 2>&1 | grep "check passed"
// DEFINE: %{fails} = %{edit} | %exits 1 berth run --check - 2>&1 | \
// DEFINE:   FileCheck %s --check-prefixes=%{case},FAILS

func.func private @touch(%slow: memref<8xi32>, %fast: memref<8xi32, 1>, %tag: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %one = arith.constant 1 : i32
  %ones = arith.constant dense<1> : vector<4xi32>

  // The source may be read, by a transfer too. The gaps and the ends are free.
  // REDEFINE: %{case} = FREE
  // RUN: %{passes}
  // FREE> %x = memref.load %slow[%c5] : memref<8xi32>
  // FREE> memref.store %x, %slow[%c2] : memref<8xi32>
  // FREE> memref.store %x, %slow[%c3] : memref<8xi32>
  // FREE> memref.store %x, %slow[%c6] : memref<8xi32>
  // FREE> memref.store %x, %fast[%c4] : memref<8xi32, 1>
  // FREE> %mask = arith.constant dense<[false, true, true, false]> : vector<4xi1>
  // FREE> vector.maskedstore %slow[%c1], %mask, %ones : memref<8xi32>, vector<4xi1>, vector<4xi32>
  // FREE> memref.dma_start %slow[%c0], %fast[%c4], %c2, %tag[%c0] : memref<8xi32>, memref<8xi32, 1>, memref<2xi32>

  // REDEFINE: %{case} = LOAD
  // RUN: %{fails}
  // LOAD: <stdin>:[[@LINE+1]]:{{.*}} error: 'touch' reads memory that a transfer in flight writes
  // LOAD> %x = memref.load %fast[%c3] : memref<8xi32, 1>
  // LOAD> memref.store %x, %slow[%c2] : memref<8xi32>

  // The value is the one that is there, so no output would show it.
  // REDEFINE: %{case} = STORE
  // RUN: %{fails}
  // STORE: error: 'touch' writes memory that a transfer in flight reads
  // STORE> memref.store %one, %slow[%c5] : memref<8xi32>

  // REDEFINE: %{case} = VECTOR
  // RUN: %{fails}
  // VECTOR: error: 'touch' writes memory that a transfer in flight reads
  // VECTOR> %three = arith.constant dense<1> : vector<3xi32>
  // VECTOR> vector.store %three, %slow[%c2] : memref<8xi32>, vector<3xi32>

  // REDEFINE: %{case} = LANE
  // RUN: %{fails}
  // LANE: error: 'touch' writes memory that a transfer in flight reads
  // LANE> %mask = arith.constant dense<[false, true, true, true]> : vector<4xi1>
  // LANE> vector.maskedstore %slow[%c1], %mask, %ones : memref<8xi32>, vector<4xi1>, vector<4xi32>

  // REDEFINE: %{case} = GATHER
  // RUN: %{fails}
  // GATHER: error: 'touch' reads memory that a transfer in flight writes
  // GATHER> %at = arith.constant dense<[7, 6, 3, 5]> : vector<4xi32>
  // GATHER> %all = arith.constant dense<true> : vector<4xi1>
  // GATHER> %x = vector.gather %fast[%c0][%at], %all, %ones : memref<8xi32, 1>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // GATHER> vector.store %x, %fast[%c4] : memref<8xi32, 1>, vector<4xi32>

  // REDEFINE: %{case} = COPY
  // RUN: %{fails}
  // RUN: %{edit} | berth-opt --berth-apply-policy=copy-fn=move | \
  // RUN:   %exits 1 berth run --check - 2>&1 | FileCheck %s --check-prefix=COPY
  // COPY: error: 'touch' reads memory that a transfer in flight writes
  // COPY> %other = memref.alloca() : memref<8xi32>
  // COPY> memref.copy %fast, %other : memref<8xi32, 1> to memref<8xi32>

  // REDEFINE: %{case} = INTO
  // RUN: %{fails}
  // INTO: error: 'touch' starts a transfer into memory that a transfer in flight reads
  // INTO> memref.dma_start %fast[%c4], %slow[%c3], %c2, %tag[%c0] : memref<8xi32, 1>, memref<8xi32>, memref<2xi32>

  // REDEFINE: %{case} = FROM
  // RUN: %{fails}
  // FROM: error: 'touch' starts a transfer from memory that a transfer in flight writes
  // FROM> memref.dma_start %fast[%c3], %slow[%c2], %c2, %tag[%c0] : memref<8xi32, 1>, memref<8xi32>, memref<2xi32>

  // A wait on another element of the tag ends nothing.
  // REDEFINE: %{case} = OTHER
  // RUN: %{fails}
  // OTHER: error: 'touch' writes memory that a transfer in flight writes
  // OTHER> memref.dma_wait %tag[%c1], %c4 : memref<2xi32>
  // OTHER> memref.store %one, %fast[%c0] : memref<8xi32, 1>

  // REDEFINE: %{case} = NEVER
  // RUN: %{edit} | %exits 1 berth run --check - 2>&1 | FileCheck %s --check-prefix=NEVER
  // NEVER: <stdin>:[[@LINE+3]]:{{.*}} error: 'touch' starts a transfer that is never waited for
  // NEVER: error: the check failed
  // NEVER> %lasting = memref.get_global @lasting : memref<2xi32>
  // NEVER> memref.dma_start %lasting[%c0], %lasting[%c1], %c1, %tag[%c1] : memref<2xi32>, memref<2xi32>, memref<2xi32>

  // No probe sees into MLIR's run-time copy, but the late run shows what it read.
  // REDEFINE: %{case} = HIDDEN
  // RUN: %{edit} | %exits 1 berth run --check - 2>&1 | FileCheck %s --check-prefix=HIDDEN
  // HIDDEN: error: result 0 differs
  // HIDDEN: error: the outputs differ only when each transfer is done at its wait
  // HIDDEN> %plain = memref.memory_space_cast %fast : memref<8xi32, 1> to memref<8xi32>
  // HIDDEN> %source = memref.subview %plain[0] [1] [1] : memref<8xi32> to memref<1xi32, strided<[1]>>
  // HIDDEN> %target = memref.subview %slow[7] [1] [1] : memref<8xi32> to memref<1xi32, strided<[1], offset: 7>>
  // HIDDEN> %from = memref.cast %source : memref<1xi32, strided<[1]>> to memref<*xi32>
  // HIDDEN> %to = memref.cast %target : memref<1xi32, strided<[1], offset: 7>> to memref<*xi32>
  // HIDDEN> memref.copy %from, %to : memref<*xi32> to memref<*xi32>

  // REDEFINE: %{case} = DEALLOC
  // RUN: %{fails}
  // DEALLOC: <stdin>:[[@LINE+1]]:{{.*}} error: 'touch' frees memory that a transfer in flight writes
  // DEALLOC> memref.dealloc %fast : memref<8xi32, 1>
  return
}

memref.global "private" @lasting : memref<2xi32> = dense<0>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %one = arith.constant 1 : i32
  %slow = memref.alloca() : memref<8xi32>
  %fast = memref.alloc() {berth.buffer = "fast"} : memref<8xi32, 1>
  %tag = memref.alloca() : memref<2xi32>
  linalg.fill ins(%one : i32) outs(%slow : memref<8xi32>)
  // FAILS: <stdin>:[[@LINE+2]]:{{.*}} note: the transfer starts here
  // FAILS: error: the check failed
  memref.dma_start %slow[%c0], %fast[%c0], %c4, %tag[%c0], %c4, %c2
      : memref<8xi32>, memref<8xi32, 1>, memref<2xi32>
  call @touch(%slow, %fast, %tag) : (memref<8xi32>, memref<8xi32, 1>, memref<2xi32>) -> ()
  memref.dma_wait %tag[%c0], %c4 : memref<2xi32>
  memref.dealloc %fast : memref<8xi32, 1>
  %result = memref.load %slow[%c7] : memref<8xi32>
  return %result : i32
}
