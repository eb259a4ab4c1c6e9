find_package(GTest REQUIRED)

gpulab_module(support PUBLIC gpulab_base GTest::gmock GTest::gtest)
gpulab_module(fixture PUBLIC gpulab_support gpulab_runtime)

set(test_seconds 900)
if(GPULAB_SANITIZE)
  set(test_seconds 3600)
endif()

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
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_seconds})
endfunction()

gpulab_test(engine gpulab_fixture gpulab_view OpenEXR::OpenEXR glad)
target_include_directories(engine_test SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
gpulab_test(device gpulab_device)
gpulab_test(hlsl gpulab_fixture)
gpulab_test(graph gpulab_fixture)
gpulab_test(sim gpulab_fixture)
gpulab_test(lessons gpulab_runtime)
# These suites run once more with the virtual GPU as their device.
foreach(suite engine hlsl graph)
  add_test(NAME ${suite}_test_virtual COMMAND ${suite}_test)
  set_tests_properties(${suite}_test_virtual PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT GPULAB_TEST_DEVICE=virtual)
endforeach()
gpulab_test(editor gpulab_markdown)
find_package(X11 REQUIRED)
gpulab_test(app gpulab_ui X11::X11)
# Xlib has its own Window, and macros such as None and Bool.
set_source_files_properties(app/virtual_screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(mock_faults MODULE mock/faults.cpp)
target_include_directories(mock_faults SYSTEM PRIVATE $<TARGET_PROPERTY:glad,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(mock_faults PRIVATE ${CMAKE_DL_LIBS})
gpulab_warnings(mock_faults)
add_dependencies(mock_faults glad)
target_compile_definitions(app_test PRIVATE GPULAB_MOCK_FAULTS="$<TARGET_FILE:mock_faults>")
add_dependencies(app_test gpulab mock_faults)

find_package(Python3 REQUIRED)
add_test(NAME monkey COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/monkey.py --events 200
                             --program $<TARGET_FILE:gpulab>)
add_test(NAME predictions COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/prediction_goals.py
                                  --program $<TARGET_FILE:gpulab>)
set_tests_properties(predictions PROPERTIES TIMEOUT ${test_seconds})
set_tests_properties(monkey PROPERTIES TIMEOUT ${test_seconds} SKIP_RETURN_CODE 77)
