find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(cereal REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(glfw3 3.3 REQUIRED)
find_package(glslang REQUIRED)
find_package(SPIRV-Tools REQUIRED)
pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET md4c)
pkg_check_modules(SPIRV_CROSS REQUIRED IMPORTED_TARGET spirv-cross-c-shared)

# ImGui has no build files of its own, so every distribution packages it differently. Debian's archive leaves
# out its stb code.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
add_library(imgui UNKNOWN IMPORTED)
set_target_properties(imgui PROPERTIES IMPORTED_LOCATION ${IMGUI_LIBRARY})
target_include_directories(imgui INTERFACE ${IMGUI_INCLUDE_DIR})
target_link_libraries(imgui INTERFACE PkgConfig::STB ${CMAKE_DL_LIBS})

# --reproducible makes glad use its bundled registry and stay off the network.
find_program(GLAD_EXECUTABLE glad REQUIRED)
set(glad_dir ${CMAKE_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${GLAD_EXECUTABLE} --quiet --reproducible --api gl:core=4.5 --extensions GL_KHR_shader_subgroup,GL_ARB_gpu_shader_int64
          --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)

# Only the headers: the library is loaded at run time, if it is there.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
