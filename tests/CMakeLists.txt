# Each c/test_*.c is one program, and the other files of c/ are what those programs share.
file(GLOB programs CONFIGURE_DEPENDS c/test_*.c)
file(GLOB support CONFIGURE_DEPENDS c/*.c)
if(NOT TREADLE_HAS_CUDA)
  list(FILTER programs EXCLUDE REGEX "(_compiled_|_gpu_allocations)[^/]*$") # these need CUDA's headers
endif()
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")

add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC treadle_internal)
target_compile_definitions(test_support PUBLIC DEFAULT_SHARED="${PROJECT_SOURCE_DIR}/../shared")

# A copy of the library whose calls of these functions go to those of c/faults.c, which can make them fail.
set(fallible malloc calloc realloc reallocarray aligned_alloc posix_memalign strdup strndup asprintf free mmap munmap
  fopen open_memstream fclose pthread_create open write close linkat rename
  cudaMalloc cudaMallocHost cudaHostRegister cudaFree cudaFreeHost cudaHostUnregister)
list(TRANSFORM fallible REPLACE "(.+)" "--redefine-sym=\\1=faulty_\\1")
set(faulty_library ${CMAKE_CURRENT_BINARY_DIR}/libtreadle_faulty.a)
add_custom_command(OUTPUT ${faulty_library} DEPENDS treadle_static VERBATIM
  COMMAND ${CMAKE_OBJCOPY} ${fallible} $<TARGET_FILE:treadle_static> ${faulty_library})
add_custom_target(treadle_faulty DEPENDS ${faulty_library})

# Some tests ask for more memory than there is, and expect the refusal that malloc gives without AddressSanitizer.
set(test_environment TREADLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache ASAN_OPTIONS=allocator_may_return_null=1)

foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  if(name MATCHES "_allocations$")
    add_dependencies(${name} treadle_faulty)
    target_link_libraries(${name} PRIVATE -Wl,--whole-archive ${faulty_library} -Wl,--no-whole-archive)
  endif()
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "${test_environment}")
endforeach()

add_subdirectory(fuzz)
