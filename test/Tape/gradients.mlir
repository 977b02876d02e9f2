// A gradient cell holds what was last set, through each kind of control flow.

// RUN: %prints %s -O0 -O2 stock

// Only a cell that is passed on, or set in a parallel loop, needs a tape.
// RUN: berth-opt --berth-import %s | FileCheck %s --implicit-check-not=enzyme.
// CHECK-NOT: berth.tape
// CHECK: func.func private @double(%{{.*}}: !berth.tape<i32>)

!g = !enzyme.Gradient<i32>
!t = tensor<2xi32>
!m = memref<2xi32>

// The odd numbers below 6 are added to 100, and the sum is doubled up to 500.
// PRINTS: 109
// PRINTS: 872
// PRINTS: 100
func.func private @in_scf(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = arith.constant 100 : i32
  %limit = arith.constant 500 : i32
  %g = "enzyme.init"() : () -> !g
  "enzyme.set"(%g, %first) : (!g, i32) -> ()
  scf.for %i = %c0 to %n step %c1 {
    %odd = arith.index_cast %i : index to i1
    scf.if %odd {
      %v = "enzyme.get"(%g) : (!g) -> i32
      %k = arith.index_cast %i : index to i32
      %sum = arith.addi %v, %k : i32
      "enzyme.set"(%g, %sum) : (!g, i32) -> ()
    }
  }
  %a = "enzyme.get"(%g) : (!g) -> i32
  vector.print %a : i32
  scf.while : () -> () {
    %v = "enzyme.get"(%g) : (!g) -> i32
    %less = arith.cmpi slt, %v, %limit : i32
    scf.condition(%less)
  } do {
    %v = "enzyme.get"(%g) : (!g) -> i32
    %twice = arith.addi %v, %v : i32
    "enzyme.set"(%g, %twice) : (!g, i32) -> ()
    scf.yield
  }
  %b = "enzyme.get"(%g) : (!g) -> i32
  vector.print %b : i32
  scf.index_switch %n
  case 6 {
    "enzyme.set"(%g, %first) : (!g, i32) -> ()
    scf.yield
  }
  default {
  }
  %c = "enzyme.get"(%g) : (!g) -> i32
  vector.print %c : i32
  return
}

// PRINTS: 12
func.func private @in_affine(%n: index) {
  %zero = arith.constant 0 : i32
  %g = "enzyme.init"() : () -> !g
  "enzyme.set"(%g, %zero) : (!g, i32) -> ()
  affine.for %i = 0 to %n {
    affine.if affine_set<(i) : (i - 3 >= 0)>(%i) {
      %v = "enzyme.get"(%g) : (!g) -> i32
      %k = arith.index_cast %i : index to i32
      %sum = arith.addi %v, %k : i32
      "enzyme.set"(%g, %sum) : (!g, i32) -> ()
    }
  }
  %v = "enzyme.get"(%g) : (!g) -> i32
  vector.print %v : i32
  return
}

// PRINTS: 243
func.func private @in_cf() {
  %three = arith.constant 3 : i32
  %limit = arith.constant 100 : i32
  %g = "enzyme.init"() : () -> !g
  cf.br ^first
^first:
  "enzyme.set"(%g, %three) : (!g, i32) -> ()
  cf.br ^test
^test:
  %v = "enzyme.get"(%g) : (!g) -> i32
  %less = arith.cmpi slt, %v, %limit : i32
  cf.cond_br %less, ^step, ^done
^step:
  %more = arith.muli %v, %three : i32
  "enzyme.set"(%g, %more) : (!g, i32) -> ()
  cf.br ^test
^done:
  %last = "enzyme.get"(%g) : (!g) -> i32
  vector.print %last : i32
  return
}

// A tensor that was got keeps its value. A memref is a reference.
// PRINTS: 64
// PRINTS: 1
// PRINTS: 64
func.func private @shaped(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %ones = tensor.splat %one : !t
  %buffer = memref.alloc() : !m
  %g = "enzyme.init"() : () -> !enzyme.Gradient<!t>
  %h = "enzyme.init"() : () -> !enzyme.Gradient<!m>
  "enzyme.set"(%g, %ones) : (!enzyme.Gradient<!t>, !t) -> ()
  "enzyme.set"(%h, %buffer) : (!enzyme.Gradient<!m>, !m) -> ()
  memref.store %one, %buffer[%c0] : !m
  %early = "enzyme.get"(%g) : (!enzyme.Gradient<!t>) -> !t
  scf.for %i = %c0 to %n step %c1 {
    %t = "enzyme.get"(%g) : (!enzyme.Gradient<!t>) -> !t
    %twice = arith.addi %t, %t : !t
    "enzyme.set"(%g, %twice) : (!enzyme.Gradient<!t>, !t) -> ()
    %old = "enzyme.get"(%h) : (!enzyme.Gradient<!m>) -> !m
    %new = memref.alloc() : !m
    %v = memref.load %old[%c0] : !m
    %w = arith.addi %v, %v : i32
    memref.store %w, %new[%c0] : !m
    "enzyme.set"(%h, %new) : (!enzyme.Gradient<!m>, !m) -> ()
  }
  %late = "enzyme.get"(%g) : (!enzyme.Gradient<!t>) -> !t
  %last = "enzyme.get"(%h) : (!enzyme.Gradient<!m>) -> !m
  %a = tensor.extract %late[%c1] : !t
  %b = tensor.extract %early[%c1] : !t
  %c = memref.load %last[%c0] : !m
  vector.print %a : i32
  vector.print %b : i32
  vector.print %c : i32
  return
}

func.func private @double(%g: !g) {
  %v = "enzyme.get"(%g) : (!g) -> i32
  %twice = arith.addi %v, %v : i32
  "enzyme.set"(%g, %twice) : (!g, i32) -> ()
  return
}

// PRINTS: 320
func.func private @passed(%n: index) {
  %five = arith.constant 5 : i32
  %g = "enzyme.init"() : () -> !g
  "enzyme.set"(%g, %five) : (!g, i32) -> ()
  scf.forall (%i) in (%n) {
    func.call @double(%g) : (!g) -> ()
  }
  %v = "enzyme.get"(%g) : (!g) -> i32
  vector.print %v : i32
  return
}

func.func private @copy_in(%g: !enzyme.Gradient<!m>, %x: i32) {
  %new = memref.alloc() : !m
  affine.store %x, %new[0] : !m
  "enzyme.set"(%g, %new) : (!enzyme.Gradient<!m>, !m) -> ()
  return
}

// PRINTS: 5
func.func private @passed_memref(%n: index) {
  %g = "enzyme.init"() : () -> !enzyme.Gradient<!m>
  affine.for %i = 0 to %n {
    %x = arith.index_cast %i : index to i32
    func.call @copy_in(%g, %x) : (!enzyme.Gradient<!m>, i32) -> ()
  }
  %m = "enzyme.get"(%g) : (!enzyme.Gradient<!m>) -> !m
  %v = affine.load %m[0] : !m
  vector.print %v : i32
  return
}

func.func @main() -> i32 {
  %n = arith.constant 6 : index
  call @in_scf(%n) : (index) -> ()
  call @in_affine(%n) : (index) -> ()
  call @in_cf() : () -> ()
  call @shaped(%n) : (index) -> ()
  call @passed(%n) : (index) -> ()
  call @passed_memref(%n) : (index) -> ()
  %zero = arith.constant 0 : i32
  return %zero : i32
}
