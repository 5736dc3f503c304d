add_library(vat_test_support STATIC arm.c character.c doll.c files.c hooks.c random_mix.c lantern.c support.c tiles.c)
vat_configure(vat_test_support)
target_include_directories(vat_test_support PUBLIC . ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(vat_test_support PUBLIC _XOPEN_SOURCE=700 _USE_MATH_DEFINES
  TEST_WINDOWS=$<BOOL:${WIN32}>
  TEST_FROZEN="${PROJECT_SOURCE_DIR}/tests/frozen/assets"
  TEST_3D=$<BOOL:${VAT_3D}> TEST_ASSETS="${PROJECT_SOURCE_DIR}/assets" TEST_SHARED="${VAT_SHARED_DIR}")
target_link_libraries(vat_test_support PUBLIC vat_bake vat_cli ${CMOCKA_LIBRARIES})
