# The reference DMA engine, for programs compiled with `--dma calls`.
add_library(BerthDma STATIC dma_thread.c)
target_compile_features(BerthDma PRIVATE c_std_11)
target_include_directories(BerthDma PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(BerthDma PUBLIC Threads::Threads)
