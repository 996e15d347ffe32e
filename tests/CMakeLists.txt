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

# Links a test with a copy of the library whose calls of these functions go to faulty_NAME(), which can make them fail.
set(fallible_on_host malloc calloc realloc reallocarray aligned_alloc posix_memalign strdup strndup asprintf free mmap
  munmap fopen open_memstream fclose pthread_create open write close linkat rename)
set(fallible_on_card cudaMalloc cudaMallocHost cudaHostRegister cudaFree cudaFreeHost cudaHostUnregister)
function(link_faulty_library test)
  list(TRANSFORM ARGN REPLACE "(.+)" "--redefine-sym=\\1=faulty_\\1" OUTPUT_VARIABLE renamings)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/lib${test}.a)
  add_custom_command(OUTPUT ${library} DEPENDS treadle_static VERBATIM
    COMMAND ${CMAKE_OBJCOPY} ${renamings} $<TARGET_FILE:treadle_static> ${library})
  target_sources(${test} PRIVATE ${library})
  target_link_libraries(${test} PRIVATE -Wl,--whole-archive ${library} -Wl,--no-whole-archive)
endfunction()

# Some tests ask for more memory than there is, and expect the refusal that malloc gives without AddressSanitizer.
set(test_environment TREADLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache ASAN_OPTIONS=allocator_may_return_null=1)

foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  if(name STREQUAL test_allocations)
    link_faulty_library(${name} ${fallible_on_host})
  elseif(name STREQUAL test_gpu_allocations)
    link_faulty_library(${name} ${fallible_on_host} ${fallible_on_card})
  endif()
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "${test_environment}")
endforeach()

if(TREADLE_HAS_CUDA)
  set_tests_properties(test_gpu_compiled_cap PROPERTIES RUN_SERIAL ON) # it reads the whole card's free memory
endif()

add_subdirectory(fuzz)
