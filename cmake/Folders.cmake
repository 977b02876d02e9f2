# Where the manual is installed, and how a program finds it from its own folder.

include(GNUInstallDirs)

# Not under share/doc, which minimal systems leave out: errors point to the pages.
set(BERTH_DATADIR ${CMAKE_INSTALL_DATADIR}/berth)
file(RELATIVE_PATH BERTH_DOCS_FROM_BIN
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/berth/docs)

# The build folder has the default layout too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/berth)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/share/berth/docs SYMBOLIC)
