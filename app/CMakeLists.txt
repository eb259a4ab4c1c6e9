gpulab_module(widgets PUBLIC gpulab_base imgui)
gpulab_module(editor PUBLIC gpulab_widgets gpulab_compiler PRIVATE ICU::uc)
gpulab_module(markdown PUBLIC gpulab_editor PRIVATE PkgConfig::MD4C)
gpulab_module(ui PUBLIC gpulab_editor gpulab_markdown gpulab_worker PRIVATE glfw)
gpulab_module(cli PUBLIC gpulab_ui gpulab_worker PRIVATE CLI11::CLI11)

add_executable(gpulab main.cpp)
target_link_libraries(gpulab PRIVATE gpulab_cli)
gpulab_warnings(gpulab)
