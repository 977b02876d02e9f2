// An OpenMP task holds its buffer until a wait that covers it.

// RUN: bash %S/Inputs/held.sh %s 'omp.(taskwait|barrier)'

!m = memref<64xi32>
func.func private @use(!m)
func.func private @use_both(!m, !m)

func.func private @spawn(%m: !m) {
  omp.task {
    func.call @use(%m) : (!m) -> ()
    omp.terminator
  }
  return
}
func.func private @join() {
  omp.taskwait
  return
}

func.func @taskwait() {
  %held = memref.alloc() : !m loc("held")
  call @spawn(%held) : (!m) -> ()
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  call @join() : () -> ()
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

// A taskwait is only for the children of the current task.
func.func @grandchild() {
  %held = memref.alloc() : !m loc("held")
  omp.task {
    func.call @spawn(%held) : (!m) -> ()
    omp.terminator
  }
  omp.taskwait
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  omp.barrier
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}
