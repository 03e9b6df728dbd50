cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

add_subdirectory(../../client atlasd)
add_executable(game game.c)
target_link_libraries(game PRIVATE atlasd::atlasd)
