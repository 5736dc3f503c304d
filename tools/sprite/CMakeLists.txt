target_sources(vat_tool PRIVATE import_sprite.c pictures.c)
target_link_libraries(vat_tool PRIVATE vat_image)
