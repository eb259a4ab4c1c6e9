find_package(GTest REQUIRED)

gpulab_module(support PUBLIC gpulab_base GTest::gmock GTest::gtest)
gpulab_module(fixture PUBLIC gpulab_support gpulab_runtime)

# Makes the program <folder>_test from the folder, and registers it with CTest.
function(gpulab_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  string(REPLACE "/" "_" name ${folder}_test)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE gpulab_support GTest::gtest_main ${ARGN})
  target_compile_definitions(${name} PRIVATE GPULAB_BINARY="$<TARGET_FILE:gpulab>")
  # Tests spend their time in the product, so optimising them only slows the build.
  target_compile_options(${name} PRIVATE -O0)
  gpulab_warnings(${name})
  gpulab_batch(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

gpulab_test(engine gpulab_fixture)
gpulab_test(hlsl gpulab_fixture)
gpulab_test(graph gpulab_fixture)
gpulab_test(sim gpulab_fixture)
gpulab_test(lessons gpulab_runtime)
gpulab_test(editor gpulab_markdown)
find_package(X11 REQUIRED)
gpulab_test(app gpulab_ui X11::X11)
# Xlib has its own Window, and macros such as None and Bool.
set_source_files_properties(app/virtual_screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(app_test gpulab)
