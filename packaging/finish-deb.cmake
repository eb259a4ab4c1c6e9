# CPack runs this between installing and packing.
execute_process(
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/finish-deb ${CPACK_TEMPORARY_DIRECTORY}/usr ${CPACK_PACKAGE_VERSION}
          ${CPACK_PACKAGE_CONTACT}
  COMMAND_ERROR_IS_FATAL ANY)
