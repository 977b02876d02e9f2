add_subdirectory(Run)

berth_program(USES Driver Run Terminal)
target_precompile_headers(berth-mlir REUSE_FROM BerthPrecompiled)
# The headers were precompiled for a library, and the flags must agree.
target_compile_options(berth-mlir PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
