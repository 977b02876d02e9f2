// A stack buffer of 64 KiB in 10,000 iterations would take 625 MiB, and so
// would the buffers in which stock lowering stages the vectors.

// RUN: berth-opt --berth-compile %s -o %t
// RUN: %stock 20000 < %t
// RUN: berth-opt --berth-compile=opt-level=0 %s | %stock 20000

// The small one outside the loop stays on the stack.
// RUN: grep -c memref.alloca %t | grep -x 1

func.func private @first(%buffer: memref<128x128xi32>) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %value = memref.load %buffer[%c0, %c0] : memref<128x128xi32>
  return %value : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %n = arith.constant 10000 : index
  %total = memref.alloca() : memref<i32>
  memref.store %zero, %total[] : memref<i32>
  scf.for %i = %c0 to %n step %c1 {
    %scratch = memref.alloca() : memref<128x128xi32>
    linalg.fill ins(%one : i32) outs(%scratch : memref<128x128xi32>)
    %few = vector.transfer_read %scratch[%c0, %c0], %zero {in_bounds = [true, true]} : memref<128x128xi32>, vector<8x32xi32>
    %twice = arith.addi %few, %few : vector<8x32xi32>
    vector.transfer_write %twice, %scratch[%c0, %c0] {in_bounds = [true, true]} : vector<8x32xi32>, memref<128x128xi32>
    %many = vector.transfer_read %scratch[%c0, %c0], %zero {in_bounds = [true, true]} : memref<128x128xi32>, vector<65x4xi32>
    vector.transfer_write %many, %scratch[%c1, %c0] {in_bounds = [true, true]} : vector<65x4xi32>, memref<128x128xi32>
    %two = func.call @first(%scratch) : (memref<128x128xi32>) -> i32
    %old = memref.load %total[] : memref<i32>
    %new = arith.addi %old, %two : i32
    memref.store %new, %total[] : memref<i32>
  }
  %result = memref.load %total[] : memref<i32>
  return %result : i32
}
