# libatlasd alone, for add_subdirectory. See docs/shipping.md.
cmake_minimum_required(VERSION 3.21)
project(atlasd LANGUAGES C)

option(ATLASD_NETWORK "Reach a daemon or a web host, with libcurl and zstd" ON)
set(ATLASD_DEPENDENCIES "" CACHE STRING "Targets to link, in place of those that pkg-config finds")

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)

# The sources are listed once, for Automake.
set(sources "")
file(GLOB folders "${root}/client/*/local.mk")
foreach(makefile "${root}/client/local.mk" ${folders} "${root}/protocol/local.mk")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${makefile}")
    file(READ "${makefile}" text)
    string(REGEX REPLACE "\\\\\r?\n" " " text "${text}")
    string(REGEX MATCHALL "lib(atlasd|protocol)_la_SOURCES[^\n]*" lists "${text}")
    string(REGEX MATCHALL "[a-z0-9_/]+\\.[ch]" files "${lists}")
    list(APPEND sources ${files})
endforeach()
list(TRANSFORM sources PREPEND "${root}/")

add_library(atlasd ${sources})
add_library(atlasd::atlasd ALIAS atlasd)
# Position-independent even when static, since an Android game is itself a shared library.
set_target_properties(atlasd PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    DEFINE_SYMBOL DLL_EXPORT)
target_compile_definitions(atlasd PRIVATE ATLASD_BUILDING _POSIX_C_SOURCE=200809L)

# The game sees atlasd.h alone, so that our other headers cannot hide its own.
configure_file(atlasd.h include/atlasd.h COPYONLY)
target_include_directories(atlasd PRIVATE "${root}" INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/include")

find_package(Threads REQUIRED)
target_link_libraries(atlasd PRIVATE Threads::Threads m)

set(packages jansson libpng libjpeg zlib)
if(ATLASD_NETWORK)
    list(APPEND packages libcurl libzstd)
else()
    target_compile_definitions(atlasd PRIVATE ATLASD_NO_NETWORK)
endif()
if(ATLASD_DEPENDENCIES)
    target_link_libraries(atlasd PRIVATE ${ATLASD_DEPENDENCIES})
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(ATLASD_PACKAGES REQUIRED IMPORTED_TARGET GLOBAL ${packages})
    target_link_libraries(atlasd PRIVATE PkgConfig::ATLASD_PACKAGES)
endif()
