# Installs the C library, with the files by which CMake and pkg-config find it. No file names the prefix.

add_dependencies(treadle_products treadle_sealed)
install(TARGETS treadle treadle_sealed EXPORT treadle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/treadle TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/treadle RENAME copyright)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/treadle)
write_basic_package_version_file(treadle-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT treadle NAMESPACE treadle:: FILE treadle-targets.cmake DESTINATION ${package_folder})
install(FILES treadle-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/treadle-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH way_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(system_libraries treadle_sealed INTERFACE_LINK_LIBRARIES)
list(JOIN system_libraries " -l" system_libraries)
configure_file(treadle.pc.in treadle.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/treadle.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
