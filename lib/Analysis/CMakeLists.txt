berth_mlir_layer(Analysis
  SOURCES Access.cpp Addresses.cpp Aliases.cpp Escapes.cpp FlowGraph.cpp
    Formulas.cpp Holders.cpp Iterations.cpp Lifetimes.cpp LimitArithmetic.cpp
    Limits.cpp OriginSet.cpp PointSet.cpp Program.cpp Provenance.cpp
    SharedMemory.cpp Sizes.cpp Spread.cpp Summaries.cpp Tables.cpp Tasks.cpp
    Transfers.cpp Waits.cpp
  USES Plan)
# LLVM's IntervalTree calls stable_sort, in which libstdc++ 12 uses what it has
# itself deprecated.
set_property(SOURCE Holders.cpp PROPERTY COMPILE_OPTIONS -Wno-deprecated-declarations)
