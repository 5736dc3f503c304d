foreach(name baking commands depfile outfits samples sprites windows)
  vat_add_node_test(programs_${name} ${name}.test.mjs)
endforeach()
if(VAT_NODE)
  set_tests_properties(programs_windows PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The README's example is compiled as it stands there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```c\n([^`]*)```" example "${readme}")
if(NOT example)
  message(FATAL_ERROR "README.md has no example in C")
endif()
file(CONFIGURE OUTPUT example.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_library(readme_example OBJECT ${CMAKE_CURRENT_BINARY_DIR}/example.c)
vat_configure(readme_example)
target_link_libraries(readme_example PRIVATE vat glfw)

# Each public header compiles alone, as C and as C++.
foreach(header vat vat_bake vat_graph vat_mix vat_snapshot)
  foreach(language c c++)
    add_test(NAME header_${header}_${language} COMMAND ${CMAKE_C_COMPILER} -x ${language} -fsyntax-only
      -Wall -Wextra -Wpedantic -Werror -I${PROJECT_SOURCE_DIR}/include
      ${PROJECT_SOURCE_DIR}/include/vat/${header}.h)
  endforeach()
endforeach()
