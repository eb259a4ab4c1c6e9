# Gives a target the project's warnings.
function(gpulab_warnings target)
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                                           $<$<BOOL:${GPULAB_WERROR}>:-Werror>)
endfunction()

# Compiles each folder's sources as one unit, which shares the cost of their headers: a third of the time, for
# the compiler and for clang-tidy. So two names in anonymous namespaces clash exactly if they share a folder.
function(gpulab_batch target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder_name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder_name})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# The sources below a folder. Of the folders `linux` and `windows`, only this system's counts.
function(gpulab_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX /linux/)
  else()
    list(FILTER sources EXCLUDE REGEX /windows/)
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Makes the library gpulab_<name> from the folder <name>. A module sees only the headers of the modules
# that it links, so an include against the direction of the layers does not compile.
function(gpulab_module name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  gpulab_sources(sources ${name})
  set(include_root ${CMAKE_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_root}/${name} SYMBOLIC)
  add_library(gpulab_${name} STATIC ${sources})
  target_include_directories(gpulab_${name} PUBLIC ${include_root})
  target_link_libraries(gpulab_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  gpulab_warnings(gpulab_${name})
  gpulab_batch(gpulab_${name})
endfunction()
