cmake_minimum_required(VERSION 3.18)

file(STRINGS include/treadle/status.h version_line REGEX "define TREADLE_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(treadle VERSION ${version} LANGUAGES C CXX
  DESCRIPTION "Linear models, integration and heat flow, on a GPU or the CPU")

string(COMPARE EQUAL ${PROJECT_SOURCE_DIR} ${CMAKE_SOURCE_DIR} is_top_level)

option(TREADLE_CUDA "Build the GPU back end if nvcc is found" ON)
set(TREADLE_CARDS present CACHE STRING "The GPUs to compile for: present or all")
option(TREADLE_MPI "Build treadle-mpi if MPI is found" ${is_top_level})
option(TREADLE_TESTS "Build the tests, benchmarks and examples" ${is_top_level})
option(TREADLE_INSTALL "Build what 'cmake --install' installs, and install it" ${is_top_level})
option(TREADLE_WERROR "Treat warnings as errors" OFF)
set(TREADLE_SANITIZE "" CACHE STRING "Sanitizers for the host code, such as address,undefined")

if(is_top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # A parent that names no build type would otherwise get solvers that are not optimised.
  string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

add_compile_definitions(_GNU_SOURCE)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-ffp-contract=off>")
if(TREADLE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>")
endif()
# Any finding ends the program. Instrumented code compiles far faster at -O1, and its reports lose fewer frames.
if(TREADLE_SANITIZE)
  set(sanitize -fsanitize=${TREADLE_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize};-O1;-g1;-fno-omit-frame-pointer>")
  add_link_options(${sanitize})
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
include(cmake/cuda.cmake)

# Defines treadle::treadle and treadle::static. For this tree's own programs, treadle_static keeps its internal names,
# and treadle_internal adds the private headers.
add_subdirectory(src)
add_subdirectory(cli)

if(TREADLE_INSTALL)
  add_subdirectory(packaging)
endif()
if(TREADLE_MPI)
  add_subdirectory(mpi)
endif()
if(TREADLE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
