berth_mlir_layer(Verify
  SOURCES Arenas.cpp Arithmetic.cpp Calls.cpp CheckArena.cpp CheckCounts.cpp
    CheckInstances.cpp CheckOwnership.cpp CheckResults.cpp CheckShared.cpp
    Control.cpp HostArguments.cpp Poison.cpp Step.cpp Tasks.cpp Trace.cpp
    Uses.cpp Verify.cpp
  USES Plan)
