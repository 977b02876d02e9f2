berth_mlir_layer(Stage
  SOURCES Band.cpp Decide.cpp Dependences.cpp Distribute.cpp Draft.cpp
    Footprint.cpp Form.cpp Groups.cpp Indices.cpp Nest.cpp Overlaps.cpp
    Remarks.cpp Rewrite.cpp Runs.cpp Scope.cpp Stage.cpp TileSearch.cpp
    Window.cpp
  USES Analysis Boundary Policy)
