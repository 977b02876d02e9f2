// Each malformed op is an error at that op.

// RUN: berth-opt --berth-import --split-input-file --verify-diagnostics %s -o %t
// RUN: sed '/^.. -----/,$d' %s > %t.first.mlir
// RUN: %exits 1 berth compile %t.first.mlir 2>&1 | grep "first.mlir:9:3: error: this 'krnl.seqalloc'"

func.func @main() {
  // expected-error @below {{this 'krnl.seqalloc' does not have the operands and results of onnx-mlir's op}}
  "krnl.seqalloc"() : () -> ()
  return
}

// -----

func.func @main(%n: index) {
  // expected-error @below {{this 'krnl.seqalloc' does not have}}
  %s = "krnl.seqalloc"(%n) : (index) -> memref<?xi32>
  return
}

// -----

func.func @main(%n: f32) {
  // expected-error @below {{this 'krnl.seqalloc' does not have}}
  %s = "krnl.seqalloc"(%n) : (f32) -> memref<?xmemref<4xi32>>
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %x: tensor<4xi32>, %i: index) {
  // expected-error @below {{this 'krnl.seqstore' does not have}}
  "krnl.seqstore"(%x, %s, %i) : (tensor<4xi32>, memref<?xmemref<4xi32>>, index) -> ()
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %x: memref<4xi32>) {
  // expected-error @below {{this 'krnl.seqinsert' does not have}}
  %t = "krnl.seqinsert"(%x, %s) : (memref<4xi32>, memref<?xmemref<4xi32>>) -> memref<?xmemref<4xi32>>
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %i: index) {
  // expected-error @below {{this 'krnl.seqextract' does not have}}
  "krnl.seqextract"(%s, %i) : (memref<?xmemref<4xi32>>, index) -> ()
  return
}

// -----

func.func @main(%x: memref<4xi32>) {
  // expected-error @below {{this 'krnl.seqdealloc' does not have}}
  "krnl.seqdealloc"(%x) : (memref<4xi32>) -> ()
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %x: memref<5xi32>, %i: index) {
  // expected-error @below {{'memref<5xi32>' cannot be an element of 'memref<?xmemref<4xi32>>'}}
  "krnl.seqstore"(%x, %s, %i) : (memref<5xi32>, memref<?xmemref<4xi32>>, index) -> ()
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %i: index) {
  // expected-error @below {{'memref<4xf32>' cannot be an element of 'memref<?xmemref<4xi32>>'}}
  %x = "krnl.seqextract"(%s, %i) : (memref<?xmemref<4xi32>>, index) -> memref<4xf32>
  return
}

// -----

func.func @main() {
  // expected-error @below {{'krnl.getref' takes a pool of bytes, an offset and an index for each dynamic size}}
  "krnl.getref"() : () -> ()
  return
}

// -----

func.func @main(%pool: memref<16xi32>, %offset: i64) {
  // expected-error @below {{'krnl.getref' takes a pool of bytes}}
  %x = "krnl.getref"(%pool, %offset) : (memref<16xi32>, i64) -> memref<4xi32>
  return
}

// -----

func.func @main(%pool: memref<64xi8>, %offset: i64) {
  // expected-error @below {{'krnl.getref' takes a pool of bytes}}
  %x = "krnl.getref"(%pool, %offset) : (memref<64xi8>, i64) -> memref<?xi32>
  return
}

// -----

func.func @main(%pool: memref<64xi8>) {
  %offset = arith.constant 52 : i64
  // expected-error @below {{'memref<4xi32>' at offset 52 is not within 'memref<64xi8>'}}
  %x = "krnl.getref"(%pool, %offset) : (memref<64xi8>, i64) -> memref<4xi32>
  return
}

// -----

func.func @main(%pool: memref<?xi8>) {
  %offset = arith.constant -4 : i64
  // expected-error @below {{'memref<4xi32>' at offset -4 is not within 'memref<?xi8>'}}
  %x = "krnl.getref"(%pool, %offset) : (memref<?xi8>, i64) -> memref<4xi32>
  return
}

// -----

func.func @main() {
  // expected-error @below {{'krnl.global' has one result}}
  "krnl.global"() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{the value of this 'krnl.global' has 3 elements, and 'memref<4xi32>' has 4}}
  %x = "krnl.global"() {name = "x", value = dense<1> : tensor<3xi32>} : () -> memref<4xi32>
  return
}

// -----

func.func @main(%x: memref<4xi32>) {
  // expected-error @below {{'krnl.memcpy' takes a target, a source, a count and an offset in each}}
  "krnl.memcpy"(%x, %x) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}

// -----

func.func @main(%to: memref<8xi32>, %from: memref<4xi32>) {
  %count = arith.constant 3 : i64
  %c2 = arith.constant 2 : index
  // expected-error @below {{3 elements from offset 2 are not within 'memref<4xi32>'}}
  "krnl.memcpy"(%to, %from, %count, %c2, %c2) : (memref<8xi32>, memref<4xi32>, i64, index, index) -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{'krnl.region' op requires one region}}
  "krnl.region"() : () -> ()
  return
}

// -----

// expected-error @below {{this 'krnl.entry_point' names no function in 'func'}}
"krnl.entry_point"() : () -> ()

// -----

// expected-error @below {{this 'krnl.entry_point' names no function in 'func'}}
"krnl.entry_point"() {func = @missing} : () -> ()

// -----

func.func @main(%m: memref<4xi32>) {
  // expected-error @below {{'krnl.entry_point' has no operand or result}}
  "krnl.entry_point"(%m) {func = @main} : (memref<4xi32>) -> ()
  return
}

// -----

func.func @main() {
  // expected-error @below {{'krnl.global' has one result, a memref, and no operand}}
  %g = "krnl.global"() {value = dense<1> : tensor<4xi32>} : () -> i32
  return
}

// -----

func.func @main(%m: memref<4xi32>, %n: i64) {
  // expected-error @below {{'krnl.memcpy' takes a target, a source}}
  "krnl.memcpy"(%n, %m, %n) : (i64, memref<4xi32>, i64) -> ()
  return
}

// -----

func.func @main(%m: memref<4xi32>, %n: i64) {
  // expected-error @below {{'krnl.memcpy' cannot end a block}}
  "krnl.memcpy"(%m, %m, %n) : (memref<4xi32>, memref<4xi32>, i64) -> ()
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>) {
  // expected-error @below {{'krnl.seqdealloc' has no region}}
  "krnl.seqdealloc"(%s) ({}) : (memref<?xmemref<4xi32>>) -> ()
  return
}

// -----

func.func @main(%s: memref<?xmemref<4xi32>>, %i: index) {
  // expected-error @below {{'copy' is 0 or 1, not "no"}}
  %x = "krnl.seqextract"(%s, %i) {copy = "no"} : (memref<?xmemref<4xi32>>, index) -> memref<4xi32>
  return
}

// -----

func.func @main() {
  // expected-error @below {{'krnl.region' has one block, and no argument or result}}
  "krnl.region"() ({
  ^bb0(%x: i32):
  }) : () -> ()
  return
}
