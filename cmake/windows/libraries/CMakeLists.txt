# Builds, for Windows, the libraries whose own build files will not do. SOURCES holds a folder for each.
cmake_minimum_required(VERSION 3.22)
project(libraries LANGUAGES C CXX)

# library(NAME STATIC|SHARED PATTERN...), with patterns relative to SOURCES.
function(library name kind)
  list(TRANSFORM ARGN PREPEND ${SOURCES}/)
  file(GLOB files ${ARGN})
  add_library(${name} ${kind} ${files})
  install(TARGETS ${name})
endfunction()

function(headers destination)
  list(TRANSFORM ARGN PREPEND ${SOURCES}/)
  file(GLOB files ${ARGN})
  install(FILES ${files} DESTINATION include/${destination})
endfunction()

function(describe name flags)
  file(WRITE ${CMAKE_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription: ${name}\nVersion: 0\n"
    "Cflags: -I${CMAKE_INSTALL_PREFIX}/include/stb\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib ${flags}\n")
  install(FILES ${CMAKE_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

library(gif STATIC giflib/?gif_lib.c giflib/gif_err.c giflib/gif_hash.c giflib/gifalloc.c giflib/quantize.c
  giflib/openbsd-reallocarray.c)
headers(. giflib/gif_lib.h)

add_library(stb STATIC)
foreach(part image image_write rect_pack truetype)
  string(TOUPPER ${part} macro)
  file(CONFIGURE OUTPUT stb_${part}.c CONTENT "#define STB_${macro}_IMPLEMENTATION\n#include <stb_${part}.h>\n")
  target_sources(stb PRIVATE ${CMAKE_BINARY_DIR}/stb_${part}.c)
endforeach()
target_include_directories(stb PUBLIC ${CMAKE_INSTALL_PREFIX}/include/stb)
install(TARGETS stb)
describe(stb -lstb)

library(imgui STATIC imgui/*.cpp imgui/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui PRIVATE ${SOURCES}/imgui ${CMAKE_INSTALL_PREFIX}/include ${CMAKE_INSTALL_PREFIX}/include/stb)
headers(imgui imgui/*.h imgui/misc/cpp/*.h imgui/backends/imgui_impl_opengl3.h)
target_sources(imgui PRIVATE ${SOURCES}/imgui/misc/cpp/imgui_stdlib.cpp)

# Its own install would also build the optimiser, which takes four times as long.
set(SPIRV-Headers_SOURCE_DIR ${CMAKE_INSTALL_PREFIX})
set(SPIRV_SKIP_EXECUTABLES ON)
set(SPIRV_WERROR OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_subdirectory(${SOURCES}/spirv-tools spirv-tools EXCLUDE_FROM_ALL)
set_target_properties(SPIRV-Tools-static PROPERTIES EXCLUDE_FROM_ALL OFF)
headers(spirv-tools spirv-tools/include/spirv-tools/libspirv.h)
install(FILES $<TARGET_FILE:SPIRV-Tools-static> DESTINATION lib)
file(CONFIGURE OUTPUT SPIRV-ToolsConfig.cmake CONTENT "add_library(SPIRV-Tools STATIC IMPORTED)
set_target_properties(SPIRV-Tools PROPERTIES IMPORTED_LOCATION ${CMAKE_INSTALL_PREFIX}/lib/libSPIRV-Tools.a)\n")
install(FILES ${CMAKE_BINARY_DIR}/SPIRV-ToolsConfig.cmake DESTINATION lib/cmake/SPIRV-Tools)

# A DLL, since its licence lets users replace it.
library(exif SHARED libexif/libexif/*.c libexif/libexif/*/*.c)
file(CONFIGURE OUTPUT config.h CONTENT "#define GETTEXT_PACKAGE \"libexif\"\n#define HAVE_LOCALTIME_S 1\n")
file(CONFIGURE OUTPUT libexif/_stdint.h CONTENT "#include <stdint.h>\n")
target_include_directories(exif PRIVATE ${SOURCES}/libexif ${CMAKE_BINARY_DIR})
headers(libexif libexif/libexif/*.h)
install(FILES ${CMAKE_BINARY_DIR}/libexif/_stdint.h DESTINATION include/libexif)
describe(libexif -lexif)

# Of ICU's 30 MB of data, gpulab needs the encodings' names and Windows-1252.
file(GLOB icu_data ${SOURCES}/icu/source/data/in/icudt*l.dat)
cmake_path(GET icu_data STEM data_name)
string(REGEX REPLACE "l$" "" data_symbol ${data_name})
file(CONFIGURE OUTPUT items.txt CONTENT "cnvalias.icu\nibm-5348_P100-1997.cnv\n")
find_program(ICUPKG icupkg PATHS /usr/sbin REQUIRED)
find_program(GENCCODE genccode PATHS /usr/sbin REQUIRED)
add_custom_command(OUTPUT ${data_name}_dat.c
  COMMAND ${ICUPKG} --extract items.txt ${icu_data}
  COMMAND ${ICUPKG} --add items.txt new ${data_name}.dat
  COMMAND ${GENCCODE} ${data_name}.dat)
library(icuuc STATIC icu/source/common/*.cpp)
target_sources(icuuc PRIVATE ${data_name}_dat.c)
set_source_files_properties(${data_name}_dat.c PROPERTIES COMPILE_DEFINITIONS ${data_name}_dat=${data_symbol}_dat)
target_include_directories(icuuc PRIVATE ${SOURCES}/icu/source/common)
target_compile_definitions(icuuc PRIVATE $<$<COMPILE_LANGUAGE:CXX>:U_COMMON_IMPLEMENTATION> U_STATIC_IMPLEMENTATION
  UCONFIG_NO_FILE_IO UCONFIG_NO_BREAK_ITERATION UCONFIG_NO_NORMALIZATION UCONFIG_NO_SERVICE UCONFIG_NO_FORMATTING)
headers(unicode icu/source/common/unicode/*.h)
