# What is installed, and where: in a wheel, or under a prefix.

include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/treadle.1)
set(manual_sources ${CMAKE_CURRENT_SOURCE_DIR}/manual.awk ${CMAKE_CURRENT_SOURCE_DIR}/manual.in)
add_custom_command(OUTPUT ${manual} DEPENDS treadle_command ${manual_sources} VERBATIM
  COMMAND awk -v program=$<TARGET_FILE:treadle_command> -v version=${PROJECT_VERSION} -f ${manual_sources} > ${manual})

# Builds all that is installed, and no test.
add_custom_target(treadle_products ALL DEPENDS $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:${manual}>)
add_dependencies(treadle_products treadle treadle_command)

if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATADIR ${SKBUILD_DATA_DIR}/share)
  set(CMAKE_INSTALL_MANDIR ${SKBUILD_DATA_DIR}/share/man)
  install(TARGETS treadle LIBRARY DESTINATION treadle)
else()
  include(library.cmake)
endif()
install(TARGETS treadle_command)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL) # a cross-compiled command cannot give one
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME treadle)

if(is_top_level AND NOT SKBUILD)
  include(deb.cmake)
endif()
