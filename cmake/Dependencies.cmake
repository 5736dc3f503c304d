# cJSON, stb and cglm come from a source folder that the user names, else from the system, else
# from a download at a pinned commit. Each ends up as VAT_<NAME>_INCLUDE.
include(FetchContent)

function(vat_find_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;SUBFOLDER;LIBRARY;REPOSITORY;COMMIT" "")
  string(TOLOWER ${name} lower)
  set(VAT_${name}_SOURCE_DIR "" CACHE PATH "A source folder of ${lower}, in place of the system's")
  set(source ${VAT_${name}_SOURCE_DIR})

  if(NOT source AND VAT_SYSTEM_DEPENDENCIES)
    find_path(VAT_${name}_SYSTEM_INCLUDE ${arg_HEADER} PATH_SUFFIXES ${lower})
    if(arg_LIBRARY)
      find_library(VAT_${name}_LIBRARY ${arg_LIBRARY})
    endif()
    if(VAT_${name}_SYSTEM_INCLUDE AND (VAT_${name}_LIBRARY OR NOT arg_LIBRARY))
      set(VAT_${name}_INCLUDE ${VAT_${name}_SYSTEM_INCLUDE} PARENT_SCOPE)
      set(VAT_${name}_FROM_SYSTEM TRUE PARENT_SCOPE)
      return()
    endif()
  endif()

  if(NOT source)
    message(STATUS "Fetching ${lower}; to use a copy of your own, set VAT_${name}_SOURCE_DIR")
    # Only the files are wanted: a subfolder that does not exist keeps their targets out.
    FetchContent_Declare(vat_${lower} GIT_REPOSITORY ${arg_REPOSITORY} GIT_TAG ${arg_COMMIT}
      GIT_SUBMODULES "" SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(vat_${lower})
    set(source ${vat_${lower}_SOURCE_DIR})
  endif()
  get_filename_component(folder ${source}/${arg_SUBFOLDER} ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
  if(NOT EXISTS ${folder}/${arg_HEADER})
    message(FATAL_ERROR "VAT_${name}_SOURCE_DIR is not a source folder of ${lower}: "
      "there is no ${folder}/${arg_HEADER}")
  endif()
  set(VAT_${name}_INCLUDE ${folder} PARENT_SCOPE)
endfunction()

vat_find_dependency(CJSON HEADER cJSON.h LIBRARY cjson
  REPOSITORY https://github.com/DaveGamble/cJSON.git
  COMMIT c859b25da02955fef659d658b8f324b5cde87be3) # 1.7.19
vat_find_dependency(STB HEADER stb_image.h
  REPOSITORY https://github.com/nothings/stb.git
  COMMIT 013ac3beddff3dbffafd5177e7972067cd2b5083) # stb_image 2.30
vat_find_dependency(CGLM HEADER cglm/cglm.h SUBFOLDER include
  REPOSITORY https://github.com/recp/cglm.git
  COMMIT 144d1e7c29b3b0c6dede7917a0476cc95248559c) # 0.9.6

if(VAT_CJSON_FROM_SYSTEM)
  add_library(vat::cjson UNKNOWN IMPORTED GLOBAL)
  set_target_properties(vat::cjson PROPERTIES IMPORTED_LOCATION ${VAT_CJSON_LIBRARY})
endif()

# Adds cJSON to a target. A copy compiled from source gets the prefix vat_, so that it never meets
# the host's own.
function(vat_use_cjson target)
  if(VAT_CJSON_FROM_SYSTEM)
    target_include_directories(${target} SYSTEM PRIVATE ${VAT_CJSON_INCLUDE})
    target_link_libraries(${target} PRIVATE vat::cjson)
    return()
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/cjson)
  file(READ ${VAT_CJSON_INCLUDE}/cJSON.c source)
  string(REGEX MATCHALL "\n[A-Za-z][^\n]* cJSON_[A-Za-z_]+\\(" functions "${source}")
  list(TRANSFORM functions REPLACE ".* (cJSON_[A-Za-z_]+)\\($" "#define \\1 vat_\\1")
  list(REMOVE_DUPLICATES functions)
  list(JOIN functions "\n" renames)
  file(CONFIGURE OUTPUT ${folder}/cJSON.h CONTENT
    "#define CJSON_HIDE_SYMBOLS\n${renames}\n#include \"${VAT_CJSON_INCLUDE}/cJSON.h\"\n")
  file(CONFIGURE OUTPUT ${folder}/cjson_unit.c CONTENT
    "#define ENABLE_LOCALES\n#include \"cJSON.h\"\n#include \"${VAT_CJSON_INCLUDE}/cJSON.c\"\n")
  set_source_files_properties(${folder}/cjson_unit.c PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE ${folder}/cjson_unit.c)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# The linker's flags for GLES, where the runtime calls it directly. Emscripten brings its own.
set(VAT_GLES_LINK "")
if(VAT_LINK_GLES AND ANDROID)
  set(VAT_GLES_LINK -lGLESv3)
elseif(VAT_LINK_GLES AND APPLE)
  set(VAT_GLES_LINK "-framework OpenGLES")
elseif(VAT_LINK_GLES AND NOT EMSCRIPTEN)
  set(VAT_GLES_LINK -lGLESv2)
endif()
