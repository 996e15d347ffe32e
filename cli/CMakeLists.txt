file(GLOB sources CONFIGURE_DEPENDS *.c)

add_executable(treadle_command ${sources})
target_link_libraries(treadle_command PRIVATE treadle_static)
set_target_properties(treadle_command PROPERTIES OUTPUT_NAME treadle RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Loading the shared C++ run time takes longer than training on a small file.
target_link_options(treadle_command PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)
