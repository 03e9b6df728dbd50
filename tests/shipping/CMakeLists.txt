cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

set(ATLASD_FOLDER ../../client CACHE STRING "The sources, or the two files")
add_subdirectory(${ATLASD_FOLDER} atlasd)
add_executable(game game.c)
target_link_libraries(game PRIVATE atlasd::atlasd)
