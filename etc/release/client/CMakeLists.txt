# For add_subdirectory. Link atlasd::atlasd.
cmake_minimum_required(VERSION 3.21)
project(atlasd LANGUAGES C)

option(ATLASD_NETWORK "Reach a daemon or a web host" ON)
option(ATLASD_PICTURES "Decode PNG and JPEG, rather than leave that to the game" ON)
option(ATLASD_WEBP "Load WebP pages, with libwebp" OFF)
option(ATLASD_AVIF "Load AVIF pages, with libavif" OFF)
set(ATLASD_DEPENDENCIES "" CACHE STRING "Targets for those two, in place of what pkg-config finds")

add_library(atlasd atlasd.c)
add_library(atlasd::atlasd ALIAS atlasd)
# Position-independent even when static, since an Android game is itself a shared library.
set_target_properties(atlasd PROPERTIES
    C_STANDARD 11 POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL DLL_EXPORT)
target_include_directories(atlasd INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(atlasd PRIVATE $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
target_compile_definitions(atlasd PRIVATE
    $<$<NOT:$<BOOL:${ATLASD_NETWORK}>>:ATLASD_NO_NETWORK>
    $<$<NOT:$<BOOL:${ATLASD_PICTURES}>>:ATLASD_NO_PICTURES>)

foreach(format WEBP AVIF)
    if(ATLASD_${format})
        target_compile_definitions(atlasd PRIVATE ATLASD_WITH_${format})
    endif()
    if(ATLASD_${format} AND NOT ATLASD_DEPENDENCIES)
        string(TOLOWER lib${format} package)
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(ATLASD_${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
        target_link_libraries(atlasd PRIVATE PkgConfig::ATLASD_${package})
    endif()
endforeach()
target_link_libraries(atlasd PRIVATE ${ATLASD_DEPENDENCIES})

if(WIN32)
    target_link_libraries(atlasd PRIVATE $<$<BOOL:${ATLASD_NETWORK}>:ws2_32>)
elseif(NOT EMSCRIPTEN)
    find_package(Threads REQUIRED)
    target_link_libraries(atlasd PRIVATE Threads::Threads m)
endif()
