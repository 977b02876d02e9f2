# The target `package`, which makes a .deb of all that Install.cmake installs.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_NAME berth)
set(CPACK_PACKAGE_VENDOR Berth)
set(CPACK_PACKAGE_CONTACT Berth)
set(CPACK_PACKAGE_DESCRIPTION "\
Berth plans one arena for the buffers of an MLIR program, and rewrites the
program to make that arena small. This package has the commands, the
libraries with their headers and CMake package, and the manual.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

if(NOT BERTH_WITH_MLIR)
  set(CPACK_PACKAGE_NAME berth-solver)
  set(CPACK_PACKAGE_DESCRIPTION "\
Berth's solver gives each buffer an offset from its size and lifetime. This
package has the command and the library, and needs no MLIR.")
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS berth)
elseif(LLVM_LIBRARY_DIR STREQUAL /usr/lib/llvm-22/lib)
  # What dpkg-shlibdeps may miss. libLLVM is reached through a link; `berth run`
  # opens MLIR's run-time libraries by the names in libmlir-22-dev; and MLIR's
  # CMake package needs files of the last three.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, libmlir-22-dev, llvm-22-dev, mlir-22-tools")
endif()

include(CPack)
