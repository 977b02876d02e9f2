# The targets for other projects, under the names that find_package(Berth) gives.

# Makes `target` known as Berth::<name>, here and in an installed copy.
function(berth_publish target name)
  set_target_properties(${target} PROPERTIES BERTH_PUBLIC_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(Berth::${name} ALIAS ${target})
  else()
    add_library(Berth::${name} ALIAS ${target})
  endif()
endfunction()

berth_publish(berth berth)
berth_publish(BerthSolver Solver)
berth_publish(BerthDma Dma)

if(BERTH_WITH_MLIR)
  add_library(BerthPasses INTERFACE)
  target_link_libraries(BerthPasses INTERFACE BerthCompiler)
  berth_publish(BerthPasses Passes)

  # A user of berth/Compiler.h links MLIR, but gets neither its headers nor its flags.
  add_library(BerthLibrary INTERFACE)
  target_include_directories(BerthLibrary INTERFACE ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(BerthLibrary INTERFACE cxx_std_20)
  target_link_libraries(BerthLibrary INTERFACE $<LINK_ONLY:BerthDriver>)
  berth_publish(BerthLibrary Compiler)
endif()
