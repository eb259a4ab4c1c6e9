gpulab_module(base PUBLIC fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::STB PkgConfig::EXIF PNG::PNG GIF::GIF OpenEXR::OpenEXR
          ICU::uc)
set_source_files_properties(base/paths.cpp PROPERTIES
  COMPILE_DEFINITIONS "GPULAB_DATA_FROM_BINARIES=\"${gpulab_data_from_binaries}\";GPULAB_VERSION=\"${PROJECT_VERSION}\"")

gpulab_module(lesson PUBLIC gpulab_base)
gpulab_module(kernel PUBLIC gpulab_base
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits PkgConfig::SPIRV_CROSS)
gpulab_module(hlsl PUBLIC gpulab_kernel)
gpulab_module(sim PUBLIC gpulab_kernel PRIVATE SPIRV-Tools)
# The loops over lanes have to vectorise.
set_source_files_properties(sim/run/operations.cpp sim/run/memory_access.cpp sim/run/wavefront.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)
gpulab_module(view PUBLIC gpulab_base)
gpulab_module(gl PUBLIC gpulab_kernel glad PRIVATE PkgConfig::EGL Threads::Threads)
gpulab_module(cl PUBLIC gpulab_kernel PRIVATE ${CMAKE_DL_LIBS})
gpulab_module(graph PUBLIC gpulab_hlsl gpulab_gl)
gpulab_module(runtime PUBLIC gpulab_lesson gpulab_sim gpulab_graph gpulab_gl gpulab_cl)
gpulab_module(worker PUBLIC gpulab_runtime gpulab_view PRIVATE cereal::cereal)
target_include_directories(gpulab_cl SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_compile_definitions(gpulab_sim PRIVATE SPV_ENABLE_UTILITY_CODE)
