gpulab_module(widgets PUBLIC gpulab_base imgui)
gpulab_module(editor PUBLIC gpulab_widgets gpulab_compiler PRIVATE ICU::uc)
gpulab_module(markdown PUBLIC gpulab_editor PRIVATE PkgConfig::MD4C)
gpulab_module(model PUBLIC gpulab_editor gpulab_worker)
gpulab_module(export PUBLIC gpulab_model gpulab_markdown)
gpulab_module(ui PUBLIC gpulab_export glad PRIVATE glfw)
gpulab_module(cli PUBLIC gpulab_export gpulab_program PRIVATE CLI11::CLI11)

add_executable(gpulab main.cpp)
target_link_libraries(gpulab PRIVATE gpulab_cli gpulab_ui)
# A CUDA program finds its runtime here.
target_link_options(gpulab PRIVATE "LINKER:--export-dynamic-symbol=cuda*,--export-dynamic-symbol=__cuda*")
gpulab_warnings(gpulab)
