# The .deb. scripts/package makes it, and the tarball.
set(GPULAB_MAINTAINER "gpulab's authors" CACHE STRING "The .deb's maintainer, as `Name <address>`")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT ${GPULAB_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "desktop playground for GPU compute")
set(CPACK_PACKAGE_DESCRIPTION [[
Open a lesson, edit a GLSL, HLSL, OpenCL or CUDA kernel, and at once see its
textures, buffers and timings side by side. gpulab needs no GPU, runs
Direct3D 12 work graphs, and explains a wrong kernel by line and thread.
Its command line runs, times and marks lessons without a display.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_BINARY_DIR} gpulab gpulab /)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/finish-deb.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see. GLFW loads the X libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libegl-mesa0 | libegl-vendor, libgl1, libgl1-mesa-dri, libxrandr2, fonts-inter, fonts-jetbrains-mono, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd, clang, libxcursor1, libxinerama1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS fonts-noto-cjk)
include(CPack)
