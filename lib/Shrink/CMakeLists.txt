berth_mlir_layer(Shrink
  SOURCES Shrink.cpp
    Buffers/Copies.cpp Buffers/CopyForms.cpp Buffers/Dead.cpp
    Buffers/Editor.cpp Buffers/Effects.cpp Buffers/InPlace.cpp
    Buffers/Ledger.cpp Buffers/Load.cpp Buffers/Merge.cpp
    Buffers/Remake.cpp Buffers/Shapes.cpp Buffers/Sink.cpp
    Buffers/Substitutes.cpp Buffers/Workshop.cpp
  USES Analysis Policy)
