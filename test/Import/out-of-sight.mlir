// An external function or an unknown op is given the memref of memrefs that it
// expects. One that only has an extracted element does not hinder slots.

// RUN: berth-opt --berth-import %s | FileCheck %s
// RUN: berth compile %s 2>%t.said | grep 'memref.dealloc .* : memref<?xi32>'
// RUN: grep "remark: Berth does not free this" %t.said

!element = memref<?xi32>
!seq = memref<?xmemref<?xi32>>

func.func private @look(!seq)

// CHECK-LABEL: func.func @external
// CHECK: memref.copy
// CHECK: call @look(%{{.*}}) : (memref<?xmemref<?xi32>>)
func.func @external(%x: !element) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  call @look(%s) : (!seq) -> ()
  "krnl.seqdealloc"(%s) : (!seq) -> ()
  return
}

// CHECK-LABEL: func.func @unknown
// CHECK: memref.copy
// CHECK: "krnl.call"{{.*}} : (memref<?xmemref<?xi32>>)
func.func @unknown(%x: !element) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  "krnl.call"(%s) <{funcName = "look"}> : (!seq) -> ()
  return
}

// CHECK-LABEL: func.func @element
// CHECK: %[[COPY:.*]] = berth.seq.at
// CHECK: "krnl.call"(%[[COPY]])
func.func @element(%x: !element) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = "krnl.seqalloc"(%c1) : (index) -> !seq
  "krnl.seqstore"(%x, %s, %c0) : (!element, !seq, index) -> ()
  %copy = "krnl.seqextract"(%s, %c0) <{copy = 1 : ui1}> : (!seq, index) -> !element
  "krnl.call"(%copy) <{funcName = "look"}> : (!element) -> ()
  return
}
