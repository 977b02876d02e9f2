// No loop can be written over the entries of a table that is carried with no
// rank, so they are left to the program, whose frees stay.

// RUN: %returns 4 %s
// RUN: berth compile %s -o /dev/null 2>&1 | grep "does not free this 'memref<16xi32>'"

!entry = memref<16xi32>
!table = memref<?x!entry>
!any = memref<*x!entry>
memref.global @length : memref<index> = dense<1>

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %four = arith.constant 4 : i32
  %cell = memref.get_global @length : memref<index>
  %any = scf.execute_region -> !any {
    %n = memref.load %cell[] : memref<index>
    %table = memref.alloc(%n) : !table
    %entry = memref.alloc() : !entry
    linalg.fill ins(%four : i32) outs(%entry : !entry)
    memref.store %entry, %table[%c0] : !table
    %cast = memref.cast %table : !table to !any
    scf.yield %cast : !any
  }
  %table = memref.cast %any : !any to !table
  %entry = memref.load %table[%c0] : !table
  %x = memref.load %entry[%c0] : !entry
  memref.dealloc %entry : !entry
  return %x : i32
}
