# libatlasd alone, for add_subdirectory. See docs/shipping.md.
cmake_minimum_required(VERSION 3.21)
project(atlasd LANGUAGES C)

option(ATLASD_NETWORK "Reach a daemon or a web host" ON)
option(ATLASD_PICTURES "Decode PNG and JPEG, rather than leave that to the game" ON)
option(ATLASD_LINK_CURL "Link libcurl for https, rather than load it when that is needed" OFF)
set(ATLASD_DEPENDENCIES "" CACHE STRING "Targets to link, in place of those that pkg-config finds")

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)

if(NOT ATLASD_DEPENDENCIES)
    find_package(PkgConfig QUIET)
endif()
if(NOT ATLASD_DEPENDENCIES AND PKG_CONFIG_FOUND AND ATLASD_PICTURES)
    pkg_check_modules(ATLASD_LIBWEBP QUIET libwebp)
    pkg_check_modules(ATLASD_LIBAVIF QUIET libavif>=0.11)
endif()
option(ATLASD_WEBP "Load WebP pages, with libwebp" ${ATLASD_LIBWEBP_FOUND})
option(ATLASD_AVIF "Load AVIF pages, with libavif" ${ATLASD_LIBAVIF_FOUND})

if(NOT ATLASD_DEPENDENCIES)
    set(packages jansson zlib)
    if(ATLASD_PICTURES)
        list(APPEND packages libpng libjpeg)
    endif()
    if(ATLASD_WEBP)
        list(APPEND packages libwebp)
    endif()
    if(ATLASD_AVIF)
        list(APPEND packages libavif>=0.11)
    endif()
    if(ATLASD_NETWORK)
        list(APPEND packages libzstd)
    endif()
    if(ATLASD_LINK_CURL)
        list(APPEND packages libcurl)
    endif()
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(ATLASD_PACKAGES QUIET IMPORTED_TARGET GLOBAL ${packages})
    endif()

    set(generated "${root}/_build/release/client")
    list(JOIN packages ", " names)
    if(ATLASD_PACKAGES_FOUND)
        set(ATLASD_DEPENDENCIES PkgConfig::ATLASD_PACKAGES)
    elseif(EXISTS "${generated}/atlasd.c" AND NOT ATLASD_LINK_CURL)
        message(STATUS "atlasd: using ${generated}, since pkg-config lacks one of ${names}")
        add_subdirectory("${generated}" generated)
        return()
    else()
        message(FATAL_ERROR
            "These sources of libatlasd need ${names}, and pkg-config does not find them all. "
            "Use the two-file client, which needs nothing: unpack atlasd-client-VERSION.tar.gz and "
            "add_subdirectory that. `etc/run release client` makes it, on Debian or Ubuntu (WSL will "
            "do), and this folder then uses it by itself. "
            "Or name your own targets for those libraries in ATLASD_DEPENDENCIES.")
    endif()
endif()

# The sources are listed once, for Automake.
set(sources "")
file(GLOB folders "${root}/client/*/local.mk")
foreach(makefile "${root}/client/local.mk" ${folders} "${root}/protocol/local.mk")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${makefile}")
    file(READ "${makefile}" text)
    string(REGEX REPLACE "\\\\\r?\n" " " text "${text}")
    string(REGEX MATCHALL "lib(atlasd|io|protocol)_la_SOURCES[^\n]*" lists "${text}")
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
target_compile_definitions(atlasd PRIVATE ATLASD_BUILDING _POSIX_C_SOURCE=200809L _DARWIN_C_SOURCE)

# The game sees atlasd.h alone, so that our other headers cannot hide its own.
configure_file(atlasd.h include/atlasd.h COPYONLY)
target_include_directories(atlasd PRIVATE "${root}" INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/include")

target_link_libraries(atlasd PRIVATE ${ATLASD_DEPENDENCIES})
target_compile_options(atlasd PRIVATE $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
target_compile_definitions(atlasd PRIVATE
    $<$<NOT:$<BOOL:${ATLASD_NETWORK}>>:ATLASD_NO_NETWORK>
    $<$<NOT:$<BOOL:${ATLASD_PICTURES}>>:ATLASD_NO_PICTURES>
    $<$<BOOL:${ATLASD_WEBP}>:ATLASD_WITH_WEBP>
    $<$<BOOL:${ATLASD_AVIF}>:ATLASD_WITH_AVIF>)

if(WIN32)
    target_link_libraries(atlasd PRIVATE $<$<BOOL:${ATLASD_NETWORK}>:ws2_32>)
elseif(NOT EMSCRIPTEN)
    find_package(Threads REQUIRED)
    target_link_libraries(atlasd PRIVATE Threads::Threads m)
endif()

if(ATLASD_LINK_CURL)
    target_compile_definitions(atlasd PRIVATE ATLASD_WITH_CURL)
elseif(ATLASD_NETWORK AND UNIX AND NOT CMAKE_CROSSCOMPILING)
    find_package(CURL 7.68 QUIET)
    if(CURL_FOUND)
        target_include_directories(atlasd PRIVATE ${CURL_INCLUDE_DIRS})
        target_compile_definitions(atlasd PRIVATE ATLASD_WITH_CURL
            ATLASD_CURL_LIBRARY="$<IF:$<PLATFORM_ID:Darwin>,libcurl.4.dylib,libcurl.so.4>")
        target_link_libraries(atlasd PRIVATE ${CMAKE_DL_LIBS})
    endif()
endif()
