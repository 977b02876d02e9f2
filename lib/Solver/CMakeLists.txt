find_package(Iconv REQUIRED)

berth_layer(Solver
  SOURCES
    BoostStrategy.cpp
    Branching.cpp
    Core.cpp
    CoreStrategy.cpp
    CsvGaps.cpp
    CsvReader.cpp
    CsvText.cpp
    CsvWriter.cpp
    FirstFit.cpp
    Frontier.cpp
    MergeStrategy.cpp
    Merging.cpp
    Nogoods.cpp
    Obstacles.cpp
    Overlaps.cpp
    Part.cpp
    Portfolio.cpp
    RangeTree.cpp
    Search.cpp
    Shelves.cpp
    Skyline.cpp
    Solve.cpp
    Split.cpp
    Terraces.cpp
    Urgency.cpp
    Validate.cpp
    WholeStrategy.cpp
  LINKS Iconv::Iconv Threads::Threads)
target_include_directories(BerthSolver PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_features(BerthSolver PUBLIC cxx_std_20)

# A fused multiply-add would make the answer depend on the processor.
target_compile_options(BerthSolver PRIVATE -ffp-contract=off -fno-math-errno)

# For a project with CMAKE_UNITY_BUILD: another file has a `Recipe` of its own.
set_property(SOURCE Portfolio.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
