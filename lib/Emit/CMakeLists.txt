berth_mlir_layer(Emit
  SOURCES Builtins.cpp C23Math.cpp CEntry.cpp CInterface.cpp Header.cpp Jit.cpp
    Kernels.cpp LoopOrder.cpp Lowering.cpp Narrow.cpp Object.cpp StackScopes.cpp
    Stops.cpp Target.cpp Translate.cpp Workarounds/Arithmetic.cpp
    Workarounds/ControlFlow.cpp Workarounds/LLVMOps.cpp Workarounds/MemRefs.cpp
    Workarounds/Modules.cpp
  USES Analysis Boundary Plan Policy)
set_property(SOURCE Jit.cpp PROPERTY COMPILE_DEFINITIONS
  BERTH_MLIR_LIBRARY_DIR="${LLVM_LIBRARY_DIR}"
  BERTH_SHARED_SUFFIX="${CMAKE_SHARED_LIBRARY_SUFFIX}")
