find_program(VAT_NODE node)
set(VAT_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Outside test assets, if there are any")

find_package(Threads REQUIRED)

# Optimising the tests themselves would take longer than it saves.
if(NOT MSVC AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_compile_options(-O1)
endif()

add_subdirectory(support)

# Builds the cmocka program test_<name> into the current build folder, as the CTest test <name>.
# A program that cannot run here says why and returns 77, which CTest shows as skipped.
function(vat_add_test name)
  add_executable(test_${name} ${ARGN})
  vat_configure(test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test_${name} PRIVATE vat_test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.0 SKIP_RETURN_CODE 77)
endfunction()

# The same for a test that includes the library's private headers.
function(vat_add_inner_test name)
  vat_add_test(${name} ${ARGN})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(test_${name} PRIVATE VAT_3D=$<BOOL:${VAT_3D}>)
endfunction()

# Runs a node:test file. It finds the programs in $VAT_BIN, the characters in $VAT_ASSETS, and
# outside assets in $VAT_SHARED.
function(vat_add_node_test name file)
  if(NOT VAT_NODE)
    message(STATUS "Skipping the test ${name}: Node is missing")
    return()
  endif()
  add_test(NAME ${name} COMMAND ${VAT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "VAT_BIN=$<TARGET_FILE_DIR:vat_tool>;VAT_3D=$<BOOL:${VAT_3D}>;VAT_SHARED=${VAT_SHARED_DIR};VAT_ASSETS=${PROJECT_SOURCE_DIR}/assets;MESA_GLES_VERSION_OVERRIDE=3.0"
    LABELS node SKIP_RETURN_CODE 77)
endfunction()

# scripts/test leaves such tests out unless it is given --all. CI runs them.
function(vat_mark_long)
  foreach(name ${ARGN})
    if(TEST ${name})
      set_property(TEST ${name} APPEND PROPERTY LABELS long)
    endif()
  endforeach()
endfunction()

# Runs a libFuzzer target briefly, the same way each time. The command after `runs` writes its first
# inputs into the folder that it is given.
function(vat_add_fuzz_test target runs)
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/${target}_inputs)
  add_test(NAME ${target}_seeds
    COMMAND sh -c "rm -rf \"$0\" && mkdir \"$0\" && \"$@\" \"$0\"" ${corpus} ${ARGN})
  add_test(NAME ${target} COMMAND ${target} -seed=1 -runs=${runs} -timeout=20 ${corpus})
  set_tests_properties(${target}_seeds PROPERTIES LABELS fuzz FIXTURES_SETUP ${target})
  set_tests_properties(${target} PROPERTIES LABELS fuzz FIXTURES_REQUIRED ${target})
endfunction()

# The frozen program draws through EGL, and takes VAT_HOSTS to mean that there is some.
function(add_frozen_tests)
  if(NOT VAT_EGL)
    set(VAT_HOSTS OFF)
  endif()
  add_subdirectory(frozen)
endfunction()

add_subdirectory(baker)
add_subdirectory(direction)
add_frozen_tests()
add_subdirectory(loader)
add_subdirectory(platform)
add_subdirectory(playback)
add_subdirectory(skeleton)
if(NOT BUILD_SHARED_LIBS) # these call functions that a shared library hides
  add_subdirectory(base)
  add_subdirectory(plan)
endif()
if(VAT_HOSTS)
  add_subdirectory(renderer)
endif()
if(VAT_TOOLS)
  add_subdirectory(spine)
endif()
if(VAT_TOOLS AND VAT_HOSTS AND VAT_INSTALL)
  add_subdirectory(packaging)
  add_subdirectory(programs)
endif()
if(VAT_TOOLS AND VAT_HOSTS AND VAT_3D)
  add_subdirectory(gltf)
  add_subdirectory(levels)
endif()
