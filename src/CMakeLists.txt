file(GLOB sources CONFIGURE_DEPENDS base/*.c data/*.c io/*.c io/*.cc backend/*.c backend/cpu/*.c linalg/*.c train/*.c)

add_library(treadle_objects OBJECT ${sources})
target_include_directories(treadle_objects PRIVATE . ../include)
set(dependencies OpenMP::OpenMP_C Threads::Threads m)
target_link_libraries(treadle_objects PRIVATE ${dependencies})

add_library(treadle SHARED $<TARGET_OBJECTS:treadle_objects>)
add_library(treadle_static STATIC $<TARGET_OBJECTS:treadle_objects>)
foreach(library treadle treadle_static)
  target_include_directories(${library} PUBLIC ../include)
  target_link_libraries(${library} PRIVATE ${dependencies})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME treadle
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(treadle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(treadle PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(treadle_internal INTERFACE)
target_include_directories(treadle_internal INTERFACE .)
target_link_libraries(treadle_internal INTERFACE treadle_static ${dependencies})
