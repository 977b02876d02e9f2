// An unknown op may read and write whatever it is given, so it opens no gap.

// RUN: berth compile -O1 --allow-unregistered-dialect %s -o %t --json - | %plan \
// RUN:   'not share(outer, inner)' 'share(after, outer) or share(after, inner)'
// RUN: grep acme.touch %t | count 4
// RUN: berth verify --allow-unregistered-dialect %t

func.func @main() {
  %outer = memref.alloc() : memref<16xi32> loc("outer")
  %inner = memref.alloc() : memref<16xi32> loc("inner")
  %after = memref.alloc() : memref<16xi32> loc("after")
  "acme.touch"(%outer) : (memref<16xi32>) -> ()
  "acme.touch"(%inner) : (memref<16xi32>) -> ()
  "acme.touch"(%outer) : (memref<16xi32>) -> ()
  "acme.touch"(%after) : (memref<16xi32>) -> ()
  return
}
