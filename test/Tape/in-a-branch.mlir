// The tape's size has no bound and its branch may not run, so it is on the heap,
// with the buffer in which its tensors lie side by side. Both are freed.

// RUN: %npy write %t.npy '<i8' '' 5
// RUN: berth run %s --check --input %t.npy 2> %t | grep -x 4
// RUN: grep "its code may not run" %t
// RUN: not grep "does not free" %t

memref.global @runs : memref<i1> = dense<true>

func.func @main(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flag = memref.get_global @runs : memref<i1>
  %runs = memref.load %flag[] : memref<i1>
  %last = scf.if %runs -> index {
    %tape = berth.tape.create : !berth.tape<tensor<4xindex>>
    scf.for %i = %c0 to %n step %c1 {
      %t = tensor.splat %i : tensor<4xindex>
      berth.tape.push %tape, %t : !berth.tape<tensor<4xindex>>
    }
    %top = berth.tape.pop %tape : !berth.tape<tensor<4xindex>>
    %x = tensor.extract %top[%c1] : tensor<4xindex>
    scf.yield %x : index
  } else {
    scf.yield %c0 : index
  }
  return %last : index
}
