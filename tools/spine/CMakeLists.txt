# The reading of the stream is a library of its own, for the fuzzer's sake.
add_library(vat_spine_stream STATIC page.c record.c report.c stream.c stream_bones.c
  stream_wardrobe.c)
vat_configure(vat_spine_stream)
target_include_directories(vat_spine_stream PUBLIC . ../vat)
target_link_libraries(vat_spine_stream PUBLIC vat_bake vat_cli PRIVATE vat_image vat_part_choice)

target_sources(vat_tool PRIVATE import_spine.c)
target_link_libraries(vat_tool PRIVATE vat_spine_stream)

# vat looks for the sampler in ../share/vat/spine. In a build tree that is a link to this folder,
# so that all build trees share one install of the Spine runtimes.
set(share ${CMAKE_CURRENT_BINARY_DIR}/../share/vat)
if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(share ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/../share/vat)
else()
  set_target_properties(vat_tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
cmake_path(NORMAL_PATH share)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${share}/spine SYMBOLIC)

if(VAT_INSTALL)
  cmake_path(SET installed NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/vat/spine)
  install(DIRECTORY ./ DESTINATION ${installed}
    FILES_MATCHING PATTERN *.mjs PATTERN package*.json
    PATTERN node_modules EXCLUDE PATTERN .installing-* EXCLUDE)
endif()
