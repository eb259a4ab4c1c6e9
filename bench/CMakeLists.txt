add_executable(driver_baseline driver_baseline.cpp)
target_link_libraries(driver_baseline PRIVATE gpulab_device)
gpulab_warnings(driver_baseline)

add_executable(front_end_time front_end_time.cpp)
target_link_libraries(front_end_time PRIVATE gpulab_compiler)
gpulab_warnings(front_end_time)

# Without libFuzzer it has no main, but is still compiled and linted.
if(GPULAB_FUZZ)
  add_executable(fuzz_parsers fuzz_parsers.cpp)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_parsers OBJECT fuzz_parsers.cpp)
endif()
target_link_libraries(fuzz_parsers PRIVATE gpulab_runtime)
gpulab_warnings(fuzz_parsers)
