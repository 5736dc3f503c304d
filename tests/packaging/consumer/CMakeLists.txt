# A game outside libvat's tree. WAY says how it gets the library, and FROM says from where.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(WAY STREQUAL "find_package")
  find_package(vat 1.0 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${FROM} libvat)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(vat GIT_REPOSITORY ${FROM} GIT_TAG release)
  FetchContent_MakeAvailable(vat)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE vat::vat EGL GLESv2)
if(VAT_LINK_GLES)
  target_compile_definitions(game PRIVATE NO_PROC_ADDRESS)
endif()

if(RIVALS)
  find_program(GLAD glad REQUIRED)
  add_custom_command(OUTPUT glad/src/gles2.c
    COMMAND ${GLAD} --quiet --reproducible --api gles2=3.0 --extensions= --out-path glad c VERBATIM)
  target_sources(game PRIVATE rivals.c glad/src/gles2.c)
  target_include_directories(game PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/glad/include)
  target_compile_definitions(game PRIVATE RIVALS)
  target_link_libraries(game PRIVATE cjson m)
endif()
