// A buffer is held until the wait for its task, however that wait is reached,
// and no longer.

// RUN: bash %S/Inputs/held.sh %s '^ *async.await(_all)? '

!m = memref<64xi32>
func.func private @use(!m)
func.func private @use_both(!m, !m)

func.func private @spawn(%m: !m) -> !async.token {
  %t = async.execute {
    func.call @use(%m) : (!m) -> ()
    async.yield
  }
  return %t : !async.token
}
func.func private @spawn_in(%m: !m, %group: !async.group) {
  %t = call @spawn(%m) : (!m) -> !async.token
  %rank = async.add_to_group %t, %group : !async.token
  return
}
func.func private @join(%t: !async.token) {
  async.await %t : !async.token
  return
}
func.func private @start_outside(!m) -> !async.token
async.func private @coroutine(%m: !m) -> !async.token {
  func.call @use(%m) : (!m) -> ()
  return
}

func.func @chain() {
  %held = memref.alloc() : !m loc("held")
  %t = async.execute {
    func.call @use(%held) : (!m) -> ()
    async.yield
  }
  %next = async.execute [%t] {
    async.yield
  }
  %last = async.execute {
    async.await %next : !async.token
    async.yield
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %last : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @group_in_callee() {
  %held = memref.alloc() : !m loc("held")
  %c2 = arith.constant 2 : index
  %group = async.create_group %c2 : !async.group
  affine.for %i = 0 to 2 {
    func.call @spawn_in(%held, %group) : (!m, !async.group) -> ()
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await_all %group
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @wait_in_callee() {
  %held = memref.alloc() : !m loc("held")
  %t = call @spawn(%held) : (!m) -> !async.token
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  call @join(%t) : (!async.token) -> ()
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @wait_in_each_branch(%c: i1) {
  %held = memref.alloc() : !m loc("held")
  %t = async.execute {
    func.call @use(%held) : (!m) -> ()
    async.yield
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  scf.if %c {
    async.await %t : !async.token
  } else {
    func.call @join(%t) : (!async.token) -> ()
  }
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @carried_by_a_loop(%n: index) {
  %held = memref.alloc() : !m loc("held")
  %t = async.execute {
    func.call @use(%held) : (!m) -> ()
    async.yield
  }
  %last = affine.for %i = 0 to %n iter_args(%before = %t) -> !async.token {
    %next = async.execute [%before] {
      async.yield
    }
    affine.yield %next : !async.token
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %last : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @passed_to_a_block() {
  %held = memref.alloc() : !m loc("held")
  %t = async.execute {
    func.call @use(%held) : (!m) -> ()
    async.yield
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  cf.br ^next(%t : !async.token)
^next(%same: !async.token):
  async.await %same : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @external() {
  %held = memref.alloc() : !m loc("held")
  %t = call @start_outside(%held) : (!m) -> !async.token
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %t : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

func.func @async_call() {
  %held = memref.alloc() : !m loc("held")
  %t = async.call @coroutine(%held) : (!m) -> !async.token
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %t : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

// The second task has the buffer only by the `async.value` of the first.
func.func @through_a_value() {
  %held = memref.alloc() : !m loc("held")
  %first, %value = async.execute -> !async.value<!m> {
    async.yield %held : !m
  }
  %t = async.execute (%value as %same: !async.value<!m>) {
    func.call @use(%same) : (!m) -> ()
    async.yield
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %t : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}

// The task makes the buffer, which is the function's from then on.
func.func @made_in_a_task() {
  %t, %value = async.execute -> !async.value<!m> {
    %held = memref.alloc() : !m loc("held")
    func.call @use(%held) : (!m) -> ()
    async.yield %held : !m
  }
  %during = memref.alloc() : !m loc("during")
  func.call @use(%during) : (!m) -> ()
  async.await %t : !async.token
  %after = memref.alloc() : !m loc("after")
  func.call @use_both(%during, %after) : (!m, !m) -> ()
  return
}
