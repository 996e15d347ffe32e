file(GLOB sources CONFIGURE_DEPENDS base/*.c base/*.cc data/*.c formula/*.c io/*.c io/picture/*.c io/unpack/*.c
  io/arrays/*.c io/describe/*.c io/share/*.c
  backend/*.c backend/cpu/*.c linalg/*.c train/*.c train/newton/*.c train/bundle/*.c train/select/*.c
  train/descent/*.c heat/*.c heat/implicit/*.c integrate/*.c integrate/qmc/*.c)
set(dependencies OpenMP::OpenMP_C Threads::Threads m ${CMAKE_DL_LIBS})

file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda/*.c backend/cuda/*.cu)
if(TREADLE_HAS_CUDA)
  list(APPEND sources ${cuda_sources})
  list(FILTER sources EXCLUDE REGEX no_cuda.c)
  list(APPEND dependencies CUDA::cudart_static)

  # The kernels that are compiled at run time, and whatever they include, travel inside the library as text.
  set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
  file(GLOB_RECURSE embeddable CONFIGURE_DEPENDS base/* formula/* backend/* ../include/*)
  list(FILTER embeddable INCLUDE REGEX "\\.(h|c|inc|cuh)$")
  add_custom_command(OUTPUT ${embedded} DEPENDS ${embed} ${embeddable} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${embedded} -P ${embed})
  list(APPEND sources ${embedded})
  set_property(SOURCE backend/cuda/nvrtc.c PROPERTY COMPILE_DEFINITIONS TOOLKIT_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
  # A cell's step has the same bits in each of these kernels.
  set_property(SOURCE backend/cuda/heat_boxes.cu backend/cuda/heat_tiles.cu PROPERTY COMPILE_OPTIONS -fmad=false)
endif()

# Only the CPU's kernels may fuse multiplies and adds: predictions must have LIBLINEAR's bits.
# They are vectorised by hand or by pragma; at -O3, GCC also vectorises the sparse loops, into slower code.
set(levels backend/cpu/level_plain.c backend/cpu/level_avx2.c backend/cpu/level_avx512.c)
set_property(SOURCE ${levels} PROPERTY COMPILE_OPTIONS -O2 -funroll-loops
  -ffp-contract=fast -fno-math-errno -fno-trapping-math)
# Formulas round each operation by itself, so that arithmetic has the same bits at every level and keeps to its bounds.
# Unrolling takes a third off the time of an arithmetic operation.
set(formula_levels formula/level_plain.c formula/level_avx2.c formula/level_avx512.c)
set_property(SOURCE ${formula_levels} PROPERTY COMPILE_OPTIONS -funroll-loops -fno-math-errno -fno-trapping-math)
# With every access checked, inlined kernels take minutes to compile, and others minutes to run. So the sanitizers see
# only the plain level, whose source the vector levels share.
if(TREADLE_SANITIZE)
  set_property(SOURCE backend/cpu/level_plain.c formula/level_plain.c APPEND PROPERTY COMPILE_OPTIONS -Og -Dalways_inline=)
  set_property(SOURCE backend/cpu/level_avx2.c backend/cpu/level_avx512.c formula/level_avx2.c formula/level_avx512.c
    APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE backend/cpu/level_avx2.c formula/level_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE backend/cpu/level_avx512.c formula/level_avx512.c
    APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512vl -mavx512dq -mfma)
  include(CheckLibraryExists)
  check_library_exists(mvec _ZGVdN4v_exp "" TREADLE_HAS_LIBMVEC)
  if(TREADLE_HAS_LIBMVEC AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE ${levels} ${formula_levels} PROPERTY COMPILE_DEFINITIONS TREADLE_HAS_LIBMVEC)
    list(APPEND dependencies mvec)
  endif()
else()
  list(FILTER sources EXCLUDE REGEX level_avx)
endif()

# These libraries are loaded on first use, so only their headers are needed here. -DTREADLE_XZ_HEADERS=OFF leaves one out.
function(use_if_present name header source ability)
  find_path(TREADLE_${name}_HEADERS ${header} PATH_SUFFIXES libpng16)
  if(TREADLE_${name}_HEADERS)
    set_source_files_properties(${source} PROPERTIES
      COMPILE_DEFINITIONS TREADLE_HAS_${name} COMPILE_OPTIONS "-idirafter;${TREADLE_${name}_HEADERS}")
  else()
    message(STATUS "${header} was not found: this build cannot ${ability}")
  endif()
endfunction()
use_if_present(PNG png.h io/picture/png_file.c "draw pictures")
use_if_present(ZLIB zlib.h io/unpack/gzip.c "read gzip, zip or .npz")
use_if_present(BZIP2 bzlib.h io/unpack/bzip2.c "read bzip2")
use_if_present(XZ lzma.h io/unpack/xz.c "read xz")
use_if_present(ZSTD zstd.h io/unpack/zstd.c "read zstd")

add_library(treadle_objects OBJECT ${sources})
target_include_directories(treadle_objects PRIVATE . ../include)
target_link_libraries(treadle_objects PRIVATE ${dependencies})

add_library(treadle SHARED $<TARGET_OBJECTS:treadle_objects>)
add_library(treadle_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:treadle_objects>)
foreach(library treadle treadle_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${dependencies})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME treadle
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
target_link_options(treadle PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(treadle::treadle ALIAS treadle)

if(SKBUILD)
  # A wheel cannot hold links, so its library has one name. And conda's Python may have loaded an older C++ run time.
  target_link_options(treadle PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
  set_target_properties(treadle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  include(../cmake/sealed.cmake)
endif()

add_library(treadle_internal INTERFACE)
target_include_directories(treadle_internal INTERFACE .)
target_link_libraries(treadle_internal INTERFACE treadle_static ${dependencies})
