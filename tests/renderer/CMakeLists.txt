add_library(vat_test_rig STATIC as_sampled.c capture.c field.c rig.c spy.c)
vat_configure(vat_test_rig)
target_include_directories(vat_test_rig PUBLIC .)
target_link_libraries(vat_test_rig PUBLIC vat_test_support vat_host vat_pool Threads::Threads)

set(names battle calls changes colors crowds faults flipbooks growth guest lod models pages palettes
  poses threads uploads views)
list(APPEND names attachments outfits slots snapshots sprites)
list(APPEND names mixes)
if(VAT_3D)
  list(APPEND names army gear materials self_check solids)
endif()
foreach(name ${names})
  vat_add_test(renderer_${name} ${name}.c)
  target_link_libraries(test_renderer_${name} PRIVATE vat_test_rig)
  add_test(NAME renderer_${name}_gl33 COMMAND test_renderer_${name})
  set_tests_properties(renderer_${name}_gl33 PROPERTIES
    ENVIRONMENT "VAT_TEST_DESKTOP_GL=1;MESA_GL_VERSION_OVERRIDE=3.3")
  # They draw little, so most of their time would go to llvmpipe's optimiser.
  set_property(TEST renderer_${name} renderer_${name}_gl33 APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
  set_property(TEST renderer_${name} APPEND PROPERTY LABELS es)
  set_property(TEST renderer_${name}_gl33 APPEND PROPERTY LABELS desktop_gl)
  if(NOT name MATCHES "^(army|colors|faults|guest|poses)$")
    vat_mark_long(renderer_${name}_gl33)
  endif()
endforeach()
if(VAT_3D)
  target_link_libraries(test_renderer_self_check PRIVATE vat_check)
endif()

add_executable(vat-readback readback.c)
vat_configure(vat-readback)
target_link_libraries(vat-readback PRIVATE vat_test_rig)

if(NOT WIN32) # it starts glslang through POSIX
  add_executable(test_variants variants.c
    ${PROJECT_SOURCE_DIR}/src/plan/layout.c ${PROJECT_SOURCE_DIR}/src/plan/variant.c)
  vat_configure(test_variants)
  add_dependencies(test_variants vat)
  target_include_directories(test_variants PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(test_variants PRIVATE vat_test_support)
  add_test(NAME shader_variants COMMAND test_variants)
  set_tests_properties(shader_variants PROPERTIES SKIP_RETURN_CODE 77 LABELS outside)
endif()
