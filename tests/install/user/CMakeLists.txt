# A user's project, in C alone. With SOURCES it builds Treadle too, and otherwise finds the installed one.
cmake_minimum_required(VERSION 3.18)
project(user C)

if(SOURCES)
  add_subdirectory(${SOURCES} ${SOURCES}/build)
else()
  find_package(treadle ${VERSION} REQUIRED)
endif()

add_executable(with_shared ${PROGRAM})
target_link_libraries(with_shared PRIVATE treadle::treadle)
add_executable(with_static ${PROGRAM})
target_link_libraries(with_static PRIVATE treadle::static)
