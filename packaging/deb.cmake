# Settings for CPack, which makes one .deb of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Treadle authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/deb_staged.cmake)
set(CPACK_TREADLE_HAS_ALL_CARDS ${TREADLE_HAS_ALL_CARDS})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
Treadle trains linear models with LIBLINEAR's options and files, and proves
how near the optimum each fit is. It also integrates formulas and solves for
the flow of heat. This package has the command, the C library and its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has dpkg run ldconfig
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are loaded on first use, so the binaries do not name them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libbz2-1.0, liblzma5, libpng16-16, libzstd1, zlib1g")
include(CPack)
