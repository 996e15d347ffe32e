file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|alone)\\.c$")

# What `treadle` shares with treadle-mpi.
add_library(treadle_commands STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(treadle_commands PUBLIC treadle_static)

add_executable(treadle_command main.c alone.c)
target_link_libraries(treadle_command PRIVATE treadle_commands treadle_static)
set_target_properties(treadle_command PROPERTIES OUTPUT_NAME treadle RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(treadle::command ALIAS treadle_command)
if(NOT is_top_level AND NOT TREADLE_INSTALL)
  set_target_properties(treadle_command PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Loading the shared C++ run time takes longer than training on a small file.
target_link_options(treadle_commands INTERFACE -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)

# A wheel's command cannot count on OpenMP being installed, nor find a copy in the package, whose path varies.
if(SKBUILD AND "gomp" IN_LIST OpenMP_C_LIB_NAMES)
  find_library(TREADLE_STATIC_OPENMP libgomp.a HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  if(TREADLE_STATIC_OPENMP)
    target_link_libraries(treadle_command PRIVATE ${TREADLE_STATIC_OPENMP})
  endif()
endif()
