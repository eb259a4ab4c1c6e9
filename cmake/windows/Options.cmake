enable_language(RC)
add_compile_definitions(_WIN32_WINNT=0x0A00 U_STATIC_IMPLEMENTATION)
# GCC spills 32-byte vectors to a stack that Windows aligns only to 16 (GCC bug 54412).
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>)
# The limits on nesting count on a stack as large as Linux gives.
add_link_options(LINKER:--stack,8388608)
link_libraries(shlwapi winmm)
set(gpulab_resources ${PROJECT_SOURCE_DIR}/packaging/windows/gpulab.rc)

# The zip has the programs beside their data.
set(CMAKE_INSTALL_BINDIR .)
file(GLOB gpulab_dlls ${CMAKE_PREFIX_PATH}/bin/*.dll)
file(COPY ${gpulab_dlls} DESTINATION ${CMAKE_BINARY_DIR})
