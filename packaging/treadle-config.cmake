# For find_package(treadle). Defines treadle::treadle, the shared library, and treadle::static.
include("${CMAKE_CURRENT_LIST_DIR}/treadle-targets.cmake")
