# How the program finds its lessons, shaders and assets (engine/base/paths.cpp). It holds no absolute path.
include(GNUInstallDirs)
set(gpulab_data ${CMAKE_INSTALL_DATADIR}/gpulab)
file(RELATIVE_PATH gpulab_data_from_binaries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/gpulab)
file(WRITE ${CMAKE_BINARY_DIR}/source-folder.txt ${PROJECT_SOURCE_DIR})
