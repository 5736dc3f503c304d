add_executable(vat-level-probe probe.c)
vat_configure(vat-level-probe)
target_include_directories(vat-level-probe SYSTEM PRIVATE ${VAT_CGLM_INCLUDE})
target_link_libraries(vat-level-probe PRIVATE vat_host)

foreach(name artist corpus made)
  vat_add_node_test(levels_${name} ${name}.test.mjs)
endforeach()
vat_mark_long(levels_corpus)
