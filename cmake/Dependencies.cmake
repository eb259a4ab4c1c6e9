# need(FOUND NAME DEBIAN_PACKAGE): all that is missing is told at once, further down.
set(missing "")
macro(need found name package)
  if(NOT ${found})
    string(APPEND missing "  ${name} (Debian's ${package})\n")
  endif()
endmacro()

macro(need_package name package)
  find_package(${name} ${ARGN} QUIET)
  need(${name}_FOUND ${name} ${package})
endmacro()

macro(need_module prefix module package)
  if(PkgConfig_FOUND)
    pkg_check_modules(${prefix} QUIET IMPORTED_TARGET ${module})
  endif()
  need(${prefix}_FOUND ${module} ${package})
endmacro()

find_package(Threads REQUIRED)
need_package(PkgConfig pkg-config)
need_package(fmt libfmt-dev)
need_package(spdlog libspdlog-dev)
need_package(nlohmann_json nlohmann-json3-dev)
need_package(CLI11 libcli11-dev)
need_package(cereal libcereal-dev)
need_package(PNG libpng-dev)
need_package(GIF libgif-dev)
need_package(OpenEXR libopenexr-dev 3)
need_package(ICU libicu-dev COMPONENTS uc)
need_package(glfw3 libglfw3-dev 3.3)
need_package(SPIRV-Tools spirv-tools)
# Debian 13's glslang names this without finding it, and the libraries would be linked out of order.
find_package(SPIRV-Tools-opt QUIET)
need_package(glslang "glslang-dev and glslang-tools")
need_module(STB stb libstb-dev)
need_module(EXIF libexif libexif-dev)
need_module(ZIP libzip libzip-dev)
need_module(MD4C md4c libmd4c-dev)
need_module(SPIRV_CROSS spirv-cross-c-shared libspirv-cross-c-shared-dev)
if(WIN32)
  set(context_library glfw)
else()
  need_module(EGL egl libegl-dev)
  set(context_library PkgConfig::EGL)
endif()
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_library(IMGUI_LIBRARY imgui)
need(IMGUI_LIBRARY "Dear ImGui" libimgui-dev)
find_program(GLAD_EXECUTABLE glad)
need(GLAD_EXECUTABLE "glad 2" python3-glad)
# Only the headers: the library is loaded at run time, if it is there.
find_path(OPENCL_INCLUDE_DIR CL/cl.h)
need(OPENCL_INCLUDE_DIR "OpenCL's headers" opencl-c-headers)
if(GPULAB_TESTS)
  need_package(GTest "libgtest-dev and libgmock-dev")
endif()
if(missing)
  message(FATAL_ERROR "Install these, with their development files, and build again:\n${missing}")
endif()

# ImGui has no build files of its own, so every distribution packages it differently. Debian's archive leaves
# out its stb code.
add_library(imgui UNKNOWN IMPORTED)
set_target_properties(imgui PROPERTIES IMPORTED_LOCATION ${IMGUI_LIBRARY})
target_include_directories(imgui INTERFACE ${IMGUI_INCLUDE_DIR})
target_link_libraries(imgui INTERFACE PkgConfig::STB ${CMAKE_DL_LIBS})

# --reproducible makes glad use its bundled registry and stay off the network.
set(glad_dir ${CMAKE_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/include/glad/gl.h
  COMMAND ${GLAD_EXECUTABLE} --quiet --reproducible --api gl:core=4.5 --extensions GL_KHR_shader_subgroup,GL_ARB_gpu_shader_int64
          --out-path ${glad_dir} c
  COMMENT "Generating the OpenGL loader")
add_library(glad STATIC ${glad_dir}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
