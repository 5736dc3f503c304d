find_program(VAT_NODE node)
set(VAT_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Outside test assets, if there are any")

# Runs a node:test file. It finds the programs in $VAT_BIN, and outside assets in $VAT_SHARED.
function(vat_add_node_test name file)
  if(NOT VAT_NODE)
    message(STATUS "Skipping the test ${name}: Node is missing")
    return()
  endif()
  add_test(NAME ${name} COMMAND ${VAT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "VAT_BIN=$<TARGET_FILE_DIR:vat_tool>;VAT_SHARED=${VAT_SHARED_DIR};MESA_GLES_VERSION_OVERRIDE=3.0"
    LABELS node)
endfunction()

if(VAT_TOOLS AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/spine/CMakeLists.txt)
  add_subdirectory(spine)
endif()
if(VAT_TOOLS AND VAT_3D AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/gltf/CMakeLists.txt)
  add_subdirectory(gltf)
endif()
