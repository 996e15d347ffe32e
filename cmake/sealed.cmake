# Defines treadle::static, the static library for other people's programs.
#
# An archive of the objects would export every internal name, such as allocate. So they are joined into one object, with
# CUDA's run time, and all but the API is made local. Section groups are dissolved, or the linker would discard those
# that the program has too, and leave local references to nothing.

set(sealed_object ${CMAKE_CURRENT_BINARY_DIR}/treadle.o)
set(seal ${CMAKE_CURRENT_LIST_DIR}/seal_symbols.cmake)
set(join -r -nostdlib -Wl,-d,--force-group-allocation)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND join -flinker-output=nolto-rel) # under -flto, objcopy needs machine code
endif()
add_custom_command(OUTPUT ${sealed_object} DEPENDS ${seal} treadle_objects $<TARGET_OBJECTS:treadle_objects>
  COMMAND ${CMAKE_C_COMPILER} ${join} -o ${sealed_object} $<TARGET_OBJECTS:treadle_objects>
          $<$<BOOL:${TREADLE_HAS_CUDA}>:${CUDA_cudart_static_LIBRARY}>
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DOBJECT=${sealed_object} -P ${seal}
  COMMAND_EXPAND_LISTS VERBATIM)

# By their plain names, so that the list holds on another machine, and serves pkg-config too.
set(system_libraries ${OpenMP_C_LIB_NAMES} ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES} m pthread rt ${CMAKE_DL_LIBS})
list(REMOVE_ITEM system_libraries c gcc gcc_s)
if(mvec IN_LIST dependencies)
  list(APPEND system_libraries mvec)
endif()
list(REMOVE_DUPLICATES system_libraries)

add_library(treadle_sealed STATIC ${sealed_object})
target_include_directories(treadle_sealed INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(treadle_sealed INTERFACE ${system_libraries})
set_target_properties(treadle_sealed PROPERTIES OUTPUT_NAME treadle EXPORT_NAME static LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(treadle::static ALIAS treadle_sealed)
