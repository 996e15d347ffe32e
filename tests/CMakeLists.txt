# Each c/test_*.c is one program, and the other files of c/ are what those programs share.
file(GLOB programs CONFIGURE_DEPENDS c/test_*.c)
file(GLOB support CONFIGURE_DEPENDS c/*.c)
if(NOT TREADLE_HAS_CUDA)
  list(FILTER programs EXCLUDE REGEX "_compiled_[^/]*$") # these reach into backend/cuda/
endif()
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")

add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC treadle_internal)
target_compile_definitions(test_support PUBLIC DEFAULT_SHARED="${PROJECT_SOURCE_DIR}/../shared")

foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
    ENVIRONMENT TREADLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()

add_subdirectory(fuzz)
