add_test(NAME frozen_unchanged COMMAND sha256sum --check --quiet SHA256SUMS
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

if(VAT_HOSTS AND VAT_3D)
  add_executable(program_1_0 program_1_0.c)
  vat_configure(program_1_0)
  target_link_libraries(program_1_0 PRIVATE vat_bake ${VAT_EGL_LIBRARY})
  add_test(NAME frozen_1_0
    COMMAND program_1_0 ${CMAKE_CURRENT_BINARY_DIR}/baked ${CMAKE_CURRENT_SOURCE_DIR}/assets)
endif()

if(VAT_HOSTS AND VAT_3D)
  add_executable(program_1_1 program_1_1/bake.c program_1_1/main.c program_1_1/mix.c program_1_1/play.c)
  vat_configure(program_1_1)
  target_link_libraries(program_1_1 PRIVATE vat_bake ${VAT_EGL_LIBRARY})
  add_test(NAME frozen_1_1 COMMAND program_1_1 ${CMAKE_CURRENT_BINARY_DIR}/baked_1_1
    ${CMAKE_CURRENT_SOURCE_DIR}/assets_1_1)
endif()

add_executable(snapshot_1 snapshot_1.c)
vat_configure(snapshot_1)
target_link_libraries(snapshot_1 PRIVATE vat)
add_test(NAME frozen_snapshot_1 COMMAND snapshot_1 ${CMAKE_CURRENT_SOURCE_DIR}/snapshot_1)
