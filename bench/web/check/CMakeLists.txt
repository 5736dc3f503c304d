# The self-check. With Emscripten it is a module of the page; natively, a library for its test and
# the program that draws its references.
add_library(vat_check STATIC check.c picture.c scenes_2d.c scenes_3d.c scenes_of_poses.c stage.c)
vat_configure(vat_check)
target_include_directories(vat_check PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/support/host)
target_include_directories(vat_check SYSTEM PUBLIC ${VAT_STB_INCLUDE})
target_link_libraries(vat_check PUBLIC vat)
if(NOT MSVC) # it holds a private copy of stb_image, and uses only some of it
  set_source_files_properties(picture.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()

set(data ${CMAKE_CURRENT_SOURCE_DIR}/data)
if(EMSCRIPTEN)
  add_executable(vat-check web.c)
  vat_configure_wasm(vat-check EMBED ${data})
  target_link_libraries(vat-check PRIVATE vat_check)
  target_link_options(vat-check PRIVATE -sTOTAL_STACK=1048576) # it keeps pictures there
  set_target_properties(vat-check PROPERTIES OUTPUT_NAME check RUNTIME_OUTPUT_DIRECTORY ${site}/check)
  configure_file(self-check.mjs ${site}/check/self-check.mjs COPYONLY)
  return()
endif()

target_link_libraries(vat_check PUBLIC vat_host)
target_compile_definitions(vat_check INTERFACE CHECK_DATA="${data}")
if(TARGET vat_bake)
  add_executable(vat-check-redraw redraw.c specimens.c)
  vat_configure(vat-check-redraw)
  target_link_libraries(vat-check-redraw PRIVATE vat_check vat_bake)
endif()
