# CPack runs this when the files of the .deb are in place, and before it packs them.

if(NOT CPACK_TREADLE_HAS_ALL_CARDS)
  message(WARNING "This package will not serve every GPU. 'make deb' builds one that does, if it finds nvcc.")
endif()

file(GLOB_RECURSE manual ${CPACK_TEMPORARY_DIRECTORY}/treadle.1)
if(manual)
  execute_process(COMMAND gzip --best --no-name ${manual} COMMAND_ERROR_IS_FATAL ANY)
endif()
