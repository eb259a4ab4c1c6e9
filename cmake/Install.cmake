# Named, so that `--component gpulab` can install a trial copy without replacing install_manifest.txt.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gpulab)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS gpulab)
install(DIRECTORY lessons shaders docs DESTINATION ${gpulab_data})
# assets/figures only draws the lessons' pictures.
install(DIRECTORY assets DESTINATION ${gpulab_data} PATTERN figures EXCLUDE)
install(FILES CHANGELOG.md LICENSE THIRD-PARTY.md TYPE DOC)

if(WIN32)
  install(TARGETS gpulab_console)
  install(FILES ${gpulab_dlls} TYPE BIN)
  return()
endif()

configure_file(packaging/gpulab.1.in gpulab.1 @ONLY)
install(FILES ${CMAKE_BINARY_DIR}/gpulab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES packaging/gpulab.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
set(icons ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor)
install(FILES assets/icon/gpulab.svg DESTINATION ${icons}/scalable/apps)
foreach(side 32 48 128 256)
  install(FILES assets/icon/gpulab-${side}.png DESTINATION ${icons}/${side}x${side}/apps RENAME gpulab.png)
endforeach()
