add_library(vat_part_choice STATIC part_choice.c)
vat_configure(vat_part_choice)
target_include_directories(vat_part_choice PUBLIC . ../vat)
target_link_libraries(vat_part_choice PUBLIC vat_bake vat_cli)
