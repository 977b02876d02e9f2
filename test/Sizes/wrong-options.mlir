// RUN: %exits 1 berth compile %s --bound 5=1 2>&1 | grep "\--bound names argument 5, but 'main' has 3"
// RUN: %exits 1 berth compile %s --bound 0=1 2>&1 | grep "it is no signless integer"
// RUN: %exits 1 berth compile %s --bound 1:0=1 2>&1 | grep "it has no known rank"
// RUN: %exits 1 berth compile %s --bound 0:2=1 2>&1 | grep "its rank is 2"
// RUN: %exits 1 berth compile %s --bound 0:1=3 2>&1 | grep "it is always above 3"
// RUN: %exits 1 berth compile %s --donate 2 2>&1 | grep "cannot donate argument 2, of type 'f32'"
// RUN: %exits 1 berth compile %s --donate 3 2>&1 | grep "\--donate names argument 3"
// RUN: %exits 2 berth compile %s --bound 0:0 2>&1 | grep "takes ARG:DIM=N|ARG=N, not '0:0'"
// RUN: %exits 2 berth compile %s --bound 0:0=-1
// RUN: %exits 2 berth compile %s --workspace stack
// RUN: %exits 2 berth compile %s --workspace fast=arg
// RUN: %exits 2 berth compile %s --alloc-fn 'a b'
// RUN: %exits 2 berth compile %s --dma fast

func.func @main(%a: tensor<?x4xf32>, %n: index, %x: f32) {
  return
}
