# What `cmake --install` installs. Only MLIR is named by an absolute path, so the
# prefix can be moved.

include(CMakePackageConfigHelpers)
set(packageDir ${CMAKE_INSTALL_LIBDIR}/cmake/Berth)

# Installs a target with every target of ours that it links, so that a new layer
# needs no line here. One that PublicTargets.cmake does not name becomes
# Berth::Private<Name>.
function(berth_install_linked exports target)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" target "${target}")
  if(NOT TARGET "${target}")
    return()
  endif()
  get_target_property(imported ${target} IMPORTED)
  get_target_property(exported ${target} EXPORT_NAME)
  if(imported OR exported)
    return()
  endif()
  get_target_property(name ${target} BERTH_PUBLIC_NAME)
  if(NOT name)
    string(REGEX REPLACE "^Berth" "Private" name ${target})
  endif()
  # A layer's own headers are not installed.
  get_property(includes TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
    INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${includes}>")
  install(TARGETS ${target} EXPORT ${exports}
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/berth
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  foreach(link IN LISTS links)
    berth_install_linked(${exports} "${link}")
  endforeach()
endfunction()

function(berth_export exports)
  foreach(target IN LISTS ARGN)
    berth_install_linked(${exports} ${target})
  endforeach()
  install(EXPORT ${exports} NAMESPACE Berth:: DESTINATION ${packageDir})
endfunction()

berth_export(BerthTargets berth BerthSolver BerthDma)
set(components Solver Dma)

if(BERTH_WITH_MLIR)
  berth_export(BerthMLIRTargets BerthPasses BerthLibrary)
  list(APPEND components Passes Compiler)
  set_target_properties(berth-mlir berth-opt BerthPluginPasses PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS berth-mlir berth-opt BerthPlugin BerthPluginPasses
    LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/berth)
  install(DIRECTORY include/berth ${PROJECT_BINARY_DIR}/include/berth TYPE INCLUDE
    FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
else()
  install(FILES include/berth/Dma.h include/berth/Solver.h
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/berth)
endif()

configure_package_config_file(cmake/BerthConfig.cmake.in package/BerthConfig.cmake
  INSTALL_DESTINATION ${packageDir} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/BerthConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${packageDir})

# Laid out as in the source, so that the links between the pages hold.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${BERTH_DATADIR})
install(DIRECTORY docs examples recipes runtime DESTINATION ${BERTH_DATADIR}
  USE_SOURCE_PERMISSIONS
  REGEX "/(__pycache__|\\.[a-z_]+_cache|build|venv)$|/runtime/CMakeLists.txt$" EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/berth RENAME copyright)
