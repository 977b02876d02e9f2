// A function that is one fusion region is left to the schedule, whatever other
// functions the module has.

// RUN: berth-opt --berth-shrink --debug-only=berth-buffer-opt %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="at network"

!m = memref<64xf32>

func.func @network(%x: !m) -> !m {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.exp ins(%x : !m) outs(%a : !m)
  linalg.abs ins(%a : !m) outs(%b : !m) loc("network")
  return %b : !m
}

// CHECK: coalesce: linalg.abs at loop: done
func.func @loop(%x: !m, %n: index) {
  scf.for %i = %n to %n step %n {
    %a = memref.alloc() : !m
    %b = memref.alloc() : !m
    linalg.exp ins(%x : !m) outs(%a : !m)
    linalg.abs ins(%a : !m) outs(%b : !m) loc("loop")
    linalg.add ins(%x, %b : !m, !m) outs(%x : !m)
  }
  return
}
