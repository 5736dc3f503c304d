cmake_minimum_required(VERSION 3.21)
project(tag C)

find_package(vat 1.1 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

vat_add_asset(fox SOURCE art/fox.json OUTPUT assets/fox OPTIONS --clips run,die)

add_executable(tag main.c)
add_dependencies(tag fox)
target_link_libraries(tag PRIVATE vat::vat glfw OpenGL::GL)
target_compile_definitions(tag PRIVATE FOX_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/assets/fox")
