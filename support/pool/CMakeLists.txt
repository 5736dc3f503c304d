add_library(vat_pool STATIC pool.c)
vat_configure(vat_pool)
target_include_directories(vat_pool PUBLIC .)
target_link_libraries(vat_pool PRIVATE vat_platform)
