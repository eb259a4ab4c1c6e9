gpulab_module(base PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json ICU::uc spdlog::spdlog)
set_source_files_properties(base/paths.cpp PROPERTIES
  COMPILE_DEFINITIONS "GPULAB_DATA_FROM_BINARIES=\"${gpulab_data_from_binaries}\";GPULAB_VERSION=\"${PROJECT_VERSION}\"")
gpulab_module(formats PUBLIC gpulab_base PRIVATE PkgConfig::STB PkgConfig::EXIF PkgConfig::ZIP PNG::PNG GIF::GIF OpenEXR::OpenEXR)
gpulab_module(lesson PUBLIC gpulab_base)

gpulab_module(compiler PUBLIC gpulab_base
  PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits PkgConfig::SPIRV_CROSS)

gpulab_module(sim PUBLIC gpulab_compiler PRIVATE SPIRV-Tools Threads::Threads)
target_compile_definitions(gpulab_sim PRIVATE SPV_ENABLE_UTILITY_CODE)
# The loops over lanes have to vectorise, and to give the same bits with any instruction set.
target_compile_options(gpulab_sim PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=off)

# Only this module sees the drivers' headers.
gpulab_module(device PUBLIC gpulab_sim PRIVATE glad ${context_library} Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(gpulab_device SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})

gpulab_module(program PUBLIC gpulab_device)
target_include_directories(gpulab_program SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/shaders/cuda)

gpulab_module(graph PUBLIC gpulab_device)
gpulab_module(runtime PUBLIC gpulab_formats gpulab_lesson gpulab_graph)
gpulab_module(view PUBLIC gpulab_base)
gpulab_module(protocol PUBLIC gpulab_runtime gpulab_view PRIVATE cereal::cereal)
gpulab_module(worker PUBLIC gpulab_protocol)
