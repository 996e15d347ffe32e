file(GLOB generate_sources CONFIGURE_DEPENDS generate/*.c)
add_executable(treadle-generate ${generate_sources})
target_include_directories(treadle-generate PRIVATE ../src) # for base/integers.h alone: it links none of the library
target_link_libraries(treadle-generate PRIVATE OpenMP::OpenMP_C m)
set_target_properties(treadle-generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The only program that links cuSPARSE: loading it costs start-up time.
file(GLOB products_sources CONFIGURE_DEPENDS products*.c)
if(TREADLE_HAS_CUDA AND products_sources)
  add_executable(treadle-bench-products ${products_sources})
  target_link_libraries(treadle-bench-products PRIVATE treadle_internal CUDA::cusparse CUDA::cudart_static)
  set_target_properties(treadle-bench-products PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
