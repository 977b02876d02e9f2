berth_mlir_layer(Verify
  SOURCES Arenas.cpp Arithmetic.cpp Calls.cpp CheckArena.cpp CheckInstances.cpp
    CheckOwnership.cpp Control.cpp Poison.cpp Step.cpp Trace.cpp Uses.cpp
    Verify.cpp
  USES Plan)
