gpulab_module(widgets PUBLIC gpulab_base imgui)
gpulab_module(editor PUBLIC gpulab_widgets gpulab_compiler PRIVATE ICU::uc)
gpulab_module(markdown PUBLIC gpulab_editor PRIVATE PkgConfig::MD4C)
gpulab_module(model PUBLIC gpulab_editor gpulab_worker)
gpulab_module(export PUBLIC gpulab_model gpulab_markdown)
gpulab_module(ui PUBLIC gpulab_export glad PRIVATE glfw)
gpulab_module(cli PUBLIC gpulab_export gpulab_program PRIVATE CLI11::CLI11)

function(gpulab_program name)
  add_executable(${name} ${ARGN} main.cpp ${gpulab_resources})
  target_link_libraries(${name} PRIVATE gpulab_cli gpulab_ui)
  # A CUDA program finds its runtime here.
  if(WIN32)
    target_link_options(${name} PRIVATE
      LINKER:--export-all-symbols,--version-script,${PROJECT_SOURCE_DIR}/packaging/windows/exports.map)
  else()
    target_link_options(${name} PRIVATE "LINKER:--export-dynamic-symbol=cuda*,--export-dynamic-symbol=__cuda*")
  endif()
  gpulab_warnings(${name})
endfunction()

gpulab_program(gpulab WIN32)
if(WIN32)
  # A double click on gpulab.exe opens no console, but no terminal waits for such a program. Given `gpulab`, a
  # terminal takes the .com first.
  gpulab_program(gpulab_console)
  set_target_properties(gpulab_console PROPERTIES OUTPUT_NAME gpulab SUFFIX .com)
  add_dependencies(gpulab gpulab_console)
endif()
