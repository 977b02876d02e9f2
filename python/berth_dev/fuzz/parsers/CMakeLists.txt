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
include_directories(${root}/include ${root}/lib ${root}/tools ${root}/tools/berth-mlir)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

function(parser_fuzzer name target)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
  list(TRANSFORM ARG_SOURCES PREPEND ${root}/)
  add_executable(${name} ${target} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINKS})
endfunction()

parser_fuzzer(csv FuzzCsv.cpp
  SOURCES lib/Csv/Gaps.cpp lib/Csv/Reader.cpp lib/Csv/Text.cpp lib/Csv/Writer.cpp
    lib/Solver/Validate.cpp
  LINKS Iconv::Iconv)
parser_fuzzer(npy FuzzNpy.cpp
  SOURCES tools/berth-mlir/Run/Array.cpp tools/berth-mlir/Run/Npy.cpp
  LINKS MLIR LLVM)
parser_fuzzer(flags FuzzFlags.cpp
  SOURCES lib/Builders/Policy.cpp lib/Compiler/Flags.cpp lib/Driver/Settings.cpp
    lib/Options/Fields.cpp lib/Options/Values.cpp lib/Support/OptionParser.cpp
    lib/Support/Quantities.cpp lib/Support/Suggestion.cpp
    tools/Terminal/VerifyArguments.cpp tools/berth/SolveArguments.cpp
  LINKS MLIR LLVM)
