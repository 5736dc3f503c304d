set(names damage limits refusals skeleton sources variants wardrobe)
if(VAT_3D)
  list(APPEND names levels materials)
endif()
add_library(vat_test_bundle STATIC bundle.c exercise.c png.c)
vat_configure(vat_test_bundle)
vat_use_cjson(vat_test_bundle)
target_include_directories(vat_test_bundle SYSTEM PRIVATE ${VAT_STB_INCLUDE})
target_link_libraries(vat_test_bundle PUBLIC vat_test_support ZLIB::ZLIB)

foreach(name ${names})
  vat_add_test(loader_${name} ${name}.c)
  vat_use_cjson(test_loader_${name})
  target_link_libraries(test_loader_${name} PRIVATE vat_test_bundle)
endforeach()

if(VAT_FUZZ)
  add_executable(fuzz_loader fuzz_loader.c)
  vat_configure(fuzz_loader)
  target_link_libraries(fuzz_loader PRIVATE vat_test_bundle)
  target_link_options(fuzz_loader PRIVATE -fsanitize=fuzzer)
  add_executable(make_loader_seeds make_seeds.c)
  vat_configure(make_loader_seeds)
  vat_use_cjson(make_loader_seeds)
  target_link_libraries(make_loader_seeds PRIVATE vat_test_bundle)
  vat_add_fuzz_test(fuzz_loader 30000 $<TARGET_FILE:make_loader_seeds>)
endif()

# A locale with decimal commas, made here so that none has to be installed.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME loader_locale COMMAND sh -c "mkdir -p locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8 || exit 77")
  set_tests_properties(loader_locale PROPERTIES FIXTURES_SETUP locale SKIP_RETURN_CODE 77)
  set_tests_properties(loader_variants PROPERTIES FIXTURES_REQUIRED locale
    ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR}/locales)
endif()

if(CMAKE_C_COMPILER_ID STREQUAL GNU) # GCC 14 suspects stb_image, in spite of its being a system header
  set_source_files_properties(png.c PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
