add_library(vat_gltf STATIC accessor.c animations.c clips.c context.c document.c extensions.c
  files.c images.c import.c json.c match.c material.c mode.c nodes.c opacity.c outline.c parse.cpp
  parts.c pose.c record.c retarget.c skeleton.c skin.c tracks.c wardrobe.c maps.c)
vat_configure(vat_gltf)
vat_use_cjson(vat_gltf)
set_target_properties(vat_gltf PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
# cglm would otherwise expect matrices to be aligned further than malloc aligns them.
target_compile_definitions(vat_gltf PRIVATE CGLM_ALL_UNALIGNED)
target_include_directories(vat_gltf PRIVATE . ../vat)
target_include_directories(vat_gltf SYSTEM PRIVATE ${VAT_CGLM_INCLUDE})
target_link_libraries(vat_gltf PRIVATE vat_bake vat_cli vat_image vat_part_choice)
target_link_libraries(vat_tool PRIVATE vat_gltf)

# Debian 12 has the first of these names; tinygltf's own releases and Debian 13 have the others.
foreach(name TinyGLTF::TinyGLTF tinygltf::tinygltf tinygltf)
  if(TARGET ${name})
    target_link_libraries(vat_gltf PRIVATE ${name})
    get_target_property(tinygltf_type ${name} TYPE)
    break()
  endif()
endforeach()

# tinygltf 2.5 installs only its headers, and later releases can be told to.
if(NOT tinygltf_type OR tinygltf_type STREQUAL "INTERFACE_LIBRARY")
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/tinygltf_unit.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "-w;$<$<BOOL:${MSVC}>:/bigobj>")
  target_sources(vat_gltf PRIVATE ${unit})
  target_compile_definitions(vat_gltf PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
  target_include_directories(vat_gltf SYSTEM PRIVATE ${TinyGLTF_INCLUDE_DIR})
endif()

# Each of these is optional, and a vat without it names the package when a file needs it.
# CMAKE_DISABLE_FIND_PACKAGE_<library> leaves one out. They are found by their files, because their
# CMake packages differ between releases, and some fail unless their command-line tools are there.
# Under vcpkg only the package knows a library's name, and what a static one needs.
function(vat_gltf_option feature library header)
  find_path(VAT_${feature}_INCLUDE ${header})
  if(VCPKG_TOOLCHAIN)
    find_package(${library} CONFIG QUIET)
  endif()
  if(TARGET ${library}::${library})
    set(VAT_${feature}_LIBRARY ${library}::${library})
  else()
    find_library(VAT_${feature}_LIBRARY ${library})
  endif()
  if(NOT VAT_${feature}_INCLUDE OR NOT VAT_${feature}_LIBRARY OR CMAKE_DISABLE_FIND_PACKAGE_${library})
    message(STATUS "Leaving out the importer's ${feature}: it needs lib${library}-dev")
    return()
  endif()
  target_sources(vat_gltf PRIVATE ${ARGN})
  target_compile_definitions(vat_gltf PRIVATE VAT_HAS_${feature})
  target_include_directories(vat_gltf SYSTEM PRIVATE ${VAT_${feature}_INCLUDE})
  target_link_libraries(vat_gltf PRIVATE ${VAT_${feature}_LIBRARY})
endfunction()

vat_gltf_option(DRACO draco draco/compression/decode.h draco.cpp)
vat_gltf_option(MESHOPT meshoptimizer meshoptimizer.h meshopt.c order.c level_poses.c level_files.c
  levels.c ../lod/bones.c ../lod/fit.c ../lod/judge.c ../lod/levels.c ../lod/mesh.c ../lod/paint.c
  ../lod/draw.c ../lod/outline.c ../lod/salience.c ../lod/scene.c ../lod/search.c ../lod/shade.c
  ../lod/sharpen.c ../lod/simplify.c ../lod/swatches.c)
vat_gltf_option(FBX assimp assimp/cimport.h ../fbx/animation.c ../fbx/images.c ../fbx/material.c
  ../fbx/mesh.c ../fbx/nodes.c ../fbx/scene.c ../fbx/skin.c)
target_include_directories(vat_gltf PRIVATE ../fbx ../lod)
target_include_directories(vat_gltf SYSTEM PRIVATE ${VAT_STB_INCLUDE})
if(NOT MSVC) # it holds a private copy of stb_image, and uses only some of it
  set_source_files_properties(../fbx/images.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
endif()
