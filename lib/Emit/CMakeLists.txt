berth_mlir_layer(Emit
  SOURCES Jit.cpp Kernels.cpp Lowering.cpp Translate.cpp
  USES Plan Policy)
set_property(SOURCE Jit.cpp PROPERTY COMPILE_DEFINITIONS
  BERTH_MLIR_LIBRARY_DIR="${LLVM_LIBRARY_DIR}"
  BERTH_SHARED_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}")
