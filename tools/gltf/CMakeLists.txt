add_library(vat_gltf STATIC accessor.c clips.c document.c import.c job.c material.c nodes.c
  parse.cpp parts.c pose.c record.c skin.c)
vat_configure(vat_gltf)
set_target_properties(vat_gltf PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
# cglm would otherwise expect matrices to be aligned further than malloc aligns them.
target_compile_definitions(vat_gltf PRIVATE CGLM_ALL_UNALIGNED)
target_include_directories(vat_gltf PRIVATE ../vat)
target_include_directories(vat_gltf SYSTEM PRIVATE ${VAT_CGLM_INCLUDE})
target_link_libraries(vat_gltf PRIVATE vat_bake vat_cli)

# Debian 12 has the first of these names; tinygltf's own releases and Debian 13 have the others.
foreach(name TinyGLTF::TinyGLTF tinygltf::tinygltf tinygltf)
  if(TARGET ${name})
    target_link_libraries(vat_gltf PRIVATE ${name})
    break()
  endif()
endforeach()
target_link_libraries(vat_tool PRIVATE vat_gltf)
