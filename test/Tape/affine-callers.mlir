// A function with a tape is inlined into an affine loop too, so the tape is flat.

// RUN: %returns 9 %s
// RUN: berth compile %s -o /dev/null --json %t.json
// RUN: %plan < %t.json 'tape.bytes == 10 * 4' 'tape.placement == "fixed"'

!t = !berth.tape<i32>
func.func private @put(%tape: !t, %i: index) {
  %x = arith.index_cast %i : index to i32
  berth.tape.push %tape, %x : !t
  return
}

func.func @main() -> i32 {
  %tape = berth.tape.create : !t
  affine.for %i = 0 to 10 {
    func.call @put(%tape, %i) : (!t, index) -> ()
  }
  %x = berth.tape.pop %tape : !t
  return %x : i32
}
