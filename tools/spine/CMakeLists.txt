# The reading of the stream is a library of its own, for the fuzzer's sake.
add_library(vat_spine_stream STATIC page.c record.c report.c stream.c stream_bones.c
  stream_wardrobe.c)
vat_configure(vat_spine_stream)
target_include_directories(vat_spine_stream PUBLIC . ../vat)
target_link_libraries(vat_spine_stream PUBLIC vat_bake vat_cli PRIVATE vat_image vat_part_choice)

target_sources(vat_tool PRIVATE import_spine.c)
target_link_libraries(vat_tool PRIVATE vat_spine_stream)

# vat looks for the sampler in ../share/vat/spine. The generator expression keeps Visual Studio and
# Xcode from putting vat in a subfolder.
set(bin ${CMAKE_CURRENT_BINARY_DIR})
if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
set_target_properties(vat_tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${bin}>)
cmake_path(SET share NORMALIZE ${bin}/../share/vat)
if(WIN32) # where not every user may make a link
  file(GLOB sampler CONFIGURE_DEPENDS *.mjs package*.json)
  file(MAKE_DIRECTORY ${share}/spine)
  foreach(file ${sampler})
    configure_file(${file} ${share}/spine/ COPYONLY)
  endforeach()
else() # so that all build trees share one install of the Spine runtimes
  file(MAKE_DIRECTORY ${share})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${share}/spine SYMBOLIC)
endif()

if(VAT_INSTALL)
  cmake_path(SET installed NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/vat/spine)
  install(DIRECTORY ./ DESTINATION ${installed}
    FILES_MATCHING PATTERN *.mjs PATTERN package*.json
    PATTERN node_modules EXCLUDE PATTERN .installing-* EXCLUDE)
endif()
