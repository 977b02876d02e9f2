# Finds MLIR, and makes layers that use it.

# MLIR_DIR may come from the environment, as with any CMake package.
find_package(MLIR REQUIRED CONFIG PATHS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Berth needs MLIR 22, but ${MLIR_DIR} has ${LLVM_PACKAGE_VERSION}")
endif()
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(FATAL_ERROR "Berth needs the shared libMLIR and libLLVM: build them with "
    "-DLLVM_LINK_LLVM_DYLIB=ON -DMLIR_LINK_MLIR_DYLIB=ON")
endif()

add_library(BerthMLIR INTERFACE)
target_include_directories(BerthMLIR SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS};${PROJECT_BINARY_DIR}/include>")
target_include_directories(BerthMLIR INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(BerthMLIR INTERFACE MLIR LLVM)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(BerthMLIR INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

# Parsing MLIR's headers is most of the cost of each file, so it is done once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(BerthPrecompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(BerthPrecompiled PRIVATE BerthMLIR)
target_precompile_headers(BerthPrecompiled PRIVATE
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Bufferization/IR/Bufferization.h>
  <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/BuiltinOps.h>
  <mlir/IR/Dominance.h>
  <mlir/IR/Matchers.h>
  <mlir/Pass/PassManager.h>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Without this, ccache would never find a file that uses the headers.
  target_compile_options(BerthMLIR INTERFACE
    "$<BUILD_INTERFACE:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# As berth_layer, for a layer that uses MLIR.
function(berth_mlir_layer)
  berth_layer(${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  target_link_libraries(Berth${name} PUBLIC BerthMLIR)
  target_precompile_headers(Berth${name} REUSE_FROM BerthPrecompiled)
  add_dependencies(Berth${name} BerthDialectIncGen BerthPassesIncGen)
endfunction()
