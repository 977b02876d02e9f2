berth_layer(LINKS Threads::Threads)
target_include_directories(BerthSolver PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(BerthSolver PUBLIC cxx_std_20)

# A fused multiply-add would make the answer depend on the processor.
target_compile_options(BerthSolver PRIVATE -ffp-contract=off -fno-math-errno)
