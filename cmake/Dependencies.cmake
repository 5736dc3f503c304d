# cJSON, stb and cglm come from a source folder that the user names, else from the system, else
# from a download at a pinned version. Each ends up as VAT_<NAME>_INCLUDE.
include(FetchContent)

function(vat_find_headers name header subfolder repository tag)
  set(VAT_${name}_SOURCE_DIR "" CACHE PATH "A source folder of ${name}, in place of the system's")
  set(source ${VAT_${name}_SOURCE_DIR})
  if(NOT source)
    string(TOLOWER ${name} lower)
    find_path(VAT_${name}_SYSTEM_INCLUDE ${header} PATH_SUFFIXES ${lower})
    if(VAT_${name}_SYSTEM_INCLUDE)
      set(VAT_${name}_INCLUDE ${VAT_${name}_SYSTEM_INCLUDE} PARENT_SCOPE)
      return()
    endif()
    # Only the files are wanted: a subfolder that does not exist keeps their targets out.
    FetchContent_Declare(vat_${lower} GIT_REPOSITORY ${repository} GIT_TAG ${tag} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(vat_${lower})
    set(source ${vat_${lower}_SOURCE_DIR})
  endif()
  if(NOT EXISTS ${source}/${subfolder}/${header})
    message(FATAL_ERROR "${source} is not a source folder of ${name}: it lacks ${subfolder}/${header}")
  endif()
  set(VAT_${name}_INCLUDE ${source}/${subfolder} PARENT_SCOPE)
endfunction()

vat_find_headers(CJSON cJSON.h . https://github.com/DaveGamble/cJSON.git v1.7.18)
vat_find_headers(STB stb_image.h . https://github.com/nothings/stb.git
  8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
vat_find_headers(CGLM cglm/cglm.h include https://github.com/recp/cglm.git v0.9.4)

# Adds cJSON to a target. A copy compiled from source gets the prefix vat_, so that it never meets
# the host's own.
function(vat_use_cjson target)
  if(NOT EXISTS ${VAT_CJSON_INCLUDE}/cJSON.c)
    find_library(VAT_CJSON_LIBRARY cjson REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE ${VAT_CJSON_INCLUDE})
    target_link_libraries(${target} PRIVATE ${VAT_CJSON_LIBRARY})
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
