# The page, as a folder that any web server can serve. scripts/web builds it.
set(site ${PROJECT_BINARY_DIR}/site)
set(support ${PROJECT_SOURCE_DIR}/support)

# Makes a target into a WebGL2 module that a page imports. It can open no file, unless the
# arguments name a folder to EMBED, which it then has under the root.
function(vat_configure_wasm target)
  vat_configure(${target})
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EMBED "")
  if(arg_EMBED)
    cmake_path(GET arg_EMBED FILENAME name)
    file(GLOB_RECURSE embedded CONFIGURE_DEPENDS ${arg_EMBED}/*)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS "${embedded}")
    target_link_options(${target} PRIVATE --embed-file=${arg_EMBED}@/${name})
  else()
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libc.c)
    target_link_options(${target} PRIVATE -sFILESYSTEM=0)
  endif()
  # For size: a smaller malloc, the browser's own sine and power, and more work by wasm-opt.
  target_link_options(${target} PRIVATE -sMALLOC=emmalloc -sJS_MATH
    -sBINARYEN_EXTRA_PASSES=--traps-never-happen,--converge)
  if(VAT_WASM_SIMD)
    target_compile_options(${target} PRIVATE -mbulk-memory -msign-ext -mnontrapping-fptoint)
  endif()
  target_link_options(${target} PRIVATE --no-entry -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH
    -sEXPORTED_FUNCTIONS=_malloc -sEXPORTED_RUNTIME_METHODS=ccall,HEAPU8,HEAPF32)
endfunction()

add_subdirectory(check)

set(host_sources army.c battle.c camera.c program.c scene.c sunlight.c wardrobe.c)
list(TRANSFORM host_sources PREPEND ${support}/host/)
add_executable(vat-web web.c ${host_sources} ${support}/cli/text.c)
vat_configure_wasm(vat-web)
target_include_directories(vat-web PRIVATE ${support}/host ${support}/cli)
target_include_directories(vat-web SYSTEM PRIVATE ${VAT_CGLM_INCLUDE})
target_link_libraries(vat-web PRIVATE vat)
set_target_properties(vat-web PROPERTIES OUTPUT_NAME vat RUNTIME_OUTPUT_DIRECTORY ${site})

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.html *.css *.mjs)
list(REMOVE_ITEM page_files serve.mjs)
foreach(file ${page_files})
  configure_file(${file} ${site}/${file} COPYONLY)
endforeach()
foreach(name fox golem wisp)
  set(asset ${PROJECT_SOURCE_DIR}/assets/${name})
  file(GLOB files CONFIGURE_DEPENDS ${asset}/vat* ${asset}/source/fox.*)
  file(MAKE_DIRECTORY ${site}/${name})
  foreach(file ${files})
    configure_file(${file} ${site}/${name}/ COPYONLY)
  endforeach()
endforeach()
