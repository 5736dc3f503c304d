# The importers add their sources to this target.
add_executable(vat_tool vat/advice.c vat/bake.c vat/depfile.c vat/info.c vat/main.c
  vat/source_kind.c)
add_executable(vat::vat_tool ALIAS vat_tool)
vat_configure(vat_tool)
set_target_properties(vat_tool PROPERTIES OUTPUT_NAME vat)
target_include_directories(vat_tool PRIVATE vat)
target_link_libraries(vat_tool PRIVATE vat_bake vat_cli)

if(VAT_HOSTS)
  target_sources(vat_tool PRIVATE vat/fitting.c vat/names.c vat/render.c vat/view.c)
  target_compile_definitions(vat_tool PRIVATE VAT_HAS_GL)
  target_link_libraries(vat_tool PRIVATE vat_host)
endif()

add_subdirectory(image)
add_subdirectory(parts)
add_subdirectory(spine)
add_subdirectory(sprite)
find_package(TinyGLTF QUIET)
if(NOT TinyGLTF_FOUND AND NOT CMAKE_DISABLE_FIND_PACKAGE_TinyGLTF) # vcpkg has only the header
  find_path(TinyGLTF_INCLUDE_DIR tiny_gltf.h)
endif()
if(VAT_3D AND (TinyGLTF_FOUND OR TinyGLTF_INCLUDE_DIR))
  enable_language(CXX) # here, so that the command is linked as C++
  add_subdirectory(gltf)
  target_compile_definitions(vat_tool PRIVATE VAT_HAS_GLTF)
else()
  message(STATUS "Leaving out the glTF importer: it needs VAT_3D and tinygltf")
endif()
