add_library(vat_cli STATIC options.c outfit.c output.c)
vat_configure(vat_cli)
target_include_directories(vat_cli PUBLIC .)
