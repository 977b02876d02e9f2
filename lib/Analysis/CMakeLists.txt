berth_mlir_layer(Analysis SOURCES
  Access.cpp Addresses.cpp Aliases.cpp Escapes.cpp FlowGraph.cpp Holders.cpp
  Lifetimes.cpp PointSet.cpp Program.cpp Sizes.cpp)
