foreach(case symbols find_package pkg_config add_subdirectory fetch_content shared_without_gl archive)
  add_test(NAME packaging_${case}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case} ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging_${case} PROPERTIES LABELS packaging
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};CMAKE_BUILD_PARALLEL_LEVEL=2")
endforeach()
vat_mark_long(packaging_fetch_content packaging_shared_without_gl)
# Each install writes the build folder's install_manifest.txt.
set_tests_properties(packaging_symbols packaging_find_package packaging_pkg_config packaging_archive
  PROPERTIES RESOURCE_LOCK install)

if(VAT_NODE)
  foreach(name assets tutorial)
    vat_add_node_test(packaging_${name} ${name}.test.mjs)
    set_property(TEST packaging_${name} APPEND PROPERTY ENVIRONMENT
      VAT_CMAKE=${CMAKE_COMMAND} VAT_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER})
    set_property(TEST packaging_${name} APPEND PROPERTY LABELS packaging)
    set_property(TEST packaging_${name} PROPERTY RESOURCE_LOCK install)
  endforeach()
endif()

# Never built here: this puts the consumer in the compile database, for editors and clang-tidy.
add_library(vat_consumer OBJECT EXCLUDE_FROM_ALL consumer/game.c consumer/rivals.c)
vat_configure(vat_consumer)
target_compile_definitions(vat_consumer PRIVATE RIVALS)
target_link_libraries(vat_consumer PRIVATE vat)
