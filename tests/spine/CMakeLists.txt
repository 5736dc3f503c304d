add_executable(vat-spine-probe probe.c)
vat_configure(vat-spine-probe)
vat_use_cjson(vat-spine-probe)
target_link_libraries(vat-spine-probe PRIVATE vat vat_cli)

set(image_folder ${PROJECT_SOURCE_DIR}/tools/image)
vat_add_test(image_without_libraries image_without_libraries.c ${image_folder}/image.c)
target_include_directories(test_image_without_libraries PRIVATE ${image_folder})

if(VAT_NODE AND VAT_HOSTS)
  foreach(name characters clipping clips colors constraints corpus faults files hit-boxes images physics
      rates sampler versions wardrobe)
    vat_add_node_test(spine_${name} ${name}.test.mjs)
  endforeach()
  vat_mark_long(spine_corpus)
  set_property(TEST spine_sampler APPEND PROPERTY ENVIRONMENT
    VAT_CMAKE=${CMAKE_COMMAND} VAT_BUILD=${PROJECT_BINARY_DIR})
endif()

if(VAT_FUZZ)
  add_executable(fuzz_stream fuzz_stream.c)
  vat_configure(fuzz_stream)
  target_compile_definitions(fuzz_stream PRIVATE _XOPEN_SOURCE=700)
  target_link_libraries(fuzz_stream PRIVATE vat_spine_stream)
  target_link_options(fuzz_stream PRIVATE -fsanitize=fuzzer)
  vat_add_fuzz_test(fuzz_stream 1500 env VAT_BIN=$<TARGET_FILE_DIR:vat_tool>
    ${VAT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/make-seeds.mjs)
endif()
