add_executable(vat-bench
  chart.c costs.c cpu_cache.c graph_costs.c library.c main.c measure.c mixing.c poses.c report.c
  scenario.c sprite_sheet.c static.c)
vat_configure(vat-bench)
target_link_libraries(vat-bench PRIVATE vat_host vat_pool)

if(VAT_3D)
  add_subdirectory(web/check)
endif()
