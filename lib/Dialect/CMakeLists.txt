berth_mlir_layer(Dialect
  SOURCES Bufferization.cpp Dialect.cpp Effects.cpp Folds.cpp Known.cpp
    Variables.cpp Verifiers.cpp)
add_dependencies(BerthDialect BerthDialectIncGen)
