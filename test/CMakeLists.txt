find_program(BERTH_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
# The tests need NumPy in this Python too, which lit.cfg.py checks.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# One ctest for each folder of lit tests.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [A-Z]*)
list(REMOVE_ITEM folders CMakeLists.txt Inputs)
foreach(folder ${folders})
  add_test(NAME lit.${folder}
    COMMAND ${BERTH_LIT} -v --succinct --no-progress-bar
      -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${LLVM_TOOLS_BINARY_DIR}
      -Dpython=${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()
