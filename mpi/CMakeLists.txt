find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found: treadle-mpi is not built")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(treadle-mpi ${sources})
target_include_directories(treadle-mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(treadle-mpi PRIVATE treadle_commands MPI::MPI_C)
set_target_properties(treadle-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)

# It is tied to one MPI, so no package holds it: only `cmake --install build --component mpi` installs it.
if(TREADLE_INSTALL)
  add_dependencies(treadle_products treadle-mpi)
  install(TARGETS treadle-mpi COMPONENT mpi EXCLUDE_FROM_ALL)
endif()
