berth_mlir_layer(Sequence
  SOURCES Boundaries.cpp Bounds.cpp Concat.cpp Counts.cpp Elements.cpp Families.cpp
    Lower.cpp Pools.cpp Positions.cpp Prepare.cpp Rewrite.cpp RoutineTexts.cpp
    Routines.cpp Scans.cpp Split.cpp Store.cpp Writer.cpp
  USES Analysis Boundary Dialect Plan Policy)
add_dependencies(BerthSequence BerthDialectIncGen)
