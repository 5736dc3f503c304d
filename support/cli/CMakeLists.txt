add_library(vat_cli STATIC options.c outfit.c output.c text.c)
vat_configure(vat_cli)
target_include_directories(vat_cli PUBLIC .)
target_link_libraries(vat_cli PUBLIC vat_platform)
