# A project of its own, which main.py configures, so that the sanitizers cost
# Berth's build nothing. Each target compiles only the sources that it reaches.
cmake_minimum_required(VERSION 3.25)
project(BerthParserFuzzers LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Iconv REQUIRED)
find_package(MLIR REQUIRED CONFIG PATHS /usr/lib/llvm-22/lib/cmake/mlir)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../../..)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -gline-tables-only -Wall -Wextra
  -fno-exceptions -ffunction-sections)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# What no target calls is dropped, along with the symbols that it lacks.
add_link_options(${sanitizers} -fuse-ld=lld -Wl,--gc-sections)
include_directories(${root}/include ${root}/lib)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

function(parser_fuzzer name target)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND ${root}/lib/)
  add_executable(${name} ${target} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINKS})
endfunction()

parser_fuzzer(csv FuzzCsv.cpp
  SOURCES Solver/CsvGaps.cpp Solver/CsvReader.cpp Solver/CsvText.cpp
    Solver/CsvWriter.cpp Solver/Validate.cpp
  LINKS Iconv::Iconv)
parser_fuzzer(npy FuzzNpy.cpp
  SOURCES Run/Array.cpp Run/Npy.cpp
  LINKS MLIR LLVM)
# Berth's own build has this among its precompiled headers.
target_compile_options(npy PRIVATE -include llvm/ADT/APFloat.h)
parser_fuzzer(flags FuzzFlags.cpp
  SOURCES Pipeline/Flags.cpp Policy/Policy.cpp SolverDriver/Arguments.cpp
    SolverDriver/Quantities.cpp Terminal/Label.cpp Terminal/Suggestion.cpp
  LINKS MLIR LLVM)
