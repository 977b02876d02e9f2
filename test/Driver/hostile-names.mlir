// Names come from the input, and stay text: they break neither the JSON nor the
// planned program, and no control character reaches a terminal.

// RUN: berth compile -O1 %s -o %t.mlir --json %t.json 2> %t.err
// RUN: %plan < %t.json \
// RUN:   'buffers[0].name == "\"}, \\ </script>"' \
// RUN:   'buffers[1].name == "\x1b[2J\nforged"' 'buffers[1].location == "\x1b[31m.py:1:1"' \
// RUN:   'buffers[2].name == "\ufffd\u00e9"'
// RUN: berth verify %t.mlir

// Two buffers of one name are still told apart.
// RUN: %plan < %t.json 'len({buffer.name for buffer in buffers}) == 5'

// RUN: FileCheck %s < %t.err
// RUN: not grep -a $'\033' %t.err
// CHECK: \1B[2J\0Aforged {{.*}} \1B[31m.py:1:1

// The same goes for errors: without its deallocation, the -O0 program leaks.
// RUN: berth compile -O0 %s | grep -v memref.dealloc | %exits 1 berth verify - 2> %t.err
// RUN: FileCheck %s --check-prefix=ERROR < %t.err
// RUN: not grep -a $'\033' %t.err
// ERROR: error: buffer '\1B[2J\0Aforged' leaks

!m = memref<4xi8>
func.func private @use(!m, !m, !m, !m, !m)
func.func @main() {
  %a = memref.alloc() : !m loc("\"}, \\ </script>")
  %b = memref.alloc() : !m loc("\1B[2J\0Aforged"("\1B[31m.py":1:1))
  %c = memref.alloc() : !m loc("\FF\C3\A9")
  %d = memref.alloc() : !m loc("twin")
  %e = memref.alloc() : !m loc("twin")
  call @use(%a, %b, %c, %d, %e) : (!m, !m, !m, !m, !m) -> ()
  return
}
