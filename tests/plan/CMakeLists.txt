vat_add_inner_test(plan_commands commands.c stand_in.c)
vat_add_inner_test(plan_packing packing.c)
if(VAT_3D)
  vat_add_inner_test(plan_levels levels.c stand_in.c)
endif()

# detail.c once more, in plain C and under another name.
add_library(vat_plain_detail OBJECT ${PROJECT_SOURCE_DIR}/src/plan/detail.c)
vat_configure(vat_plain_detail)
target_include_directories(vat_plain_detail PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(vat_plain_detail PRIVATE
  VAT_3D=$<BOOL:${VAT_3D}> VAT_NO_SIMD vat_choose_details=choose_details_in_plain_c)
vat_add_inner_test(plan_simd simd.c $<TARGET_OBJECTS:vat_plain_detail>)
