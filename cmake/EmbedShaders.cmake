# cmake -DSHADERS=<folder> -DOUTPUT=<header> -P EmbedShaders.cmake
# Writes each shader as a C array named after its file, without comments and spare spaces. They are
# arrays of numbers because C compilers need not take long strings.
#
# It also lists the shaders' names, each with a space after it, in declared_names and macro_names.
# Those are kept from the host's `shading`. A declaration is found by its starting in a line's
# first column.
file(GLOB files ${SHADERS}/*.glsl ${SHADERS}/*.vert ${SHADERS}/*.frag)
set(header "// Made by the build from the files in shaders/.\n")

function(embed name text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  set(header "${header}static const char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

# Adds to the lists `declared` and `macros`.
function(find_names text)
  string(REGEX REPLACE "layout\\([^)]*\\) |\\[[^]]*\\]" "" text "\n${text}")
  string(REPLACE ";" "," text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z#][^\n]*" lines "${text}")
  foreach(line IN LISTS lines)
    if(line MATCHES "^\n#define ([A-Za-z0-9_]+)")
      list(APPEND macros ${CMAKE_MATCH_1})
    elseif(line MATCHES "^\n[A-Za-z0-9_ ]* ([A-Za-z0-9_]+)(\\(| {)")
      list(APPEND declared ${CMAKE_MATCH_1})
    elseif(NOT line MATCHES "^\n(#|precision )")
      string(REGEX REPLACE " =([^,(]|\\([^)]*\\))*" "" line "${line}")
      string(REGEX MATCHALL " [A-Za-z_][A-Za-z0-9_]*," variables "${line}")
      list(TRANSFORM variables REPLACE "[ ,]" "")
      list(APPEND declared ${variables})
    endif()
  endforeach()
  set(declared ${declared} PARENT_SCOPE)
  set(macros ${macros} PARENT_SCOPE)
endfunction()

foreach(file IN LISTS files)
  file(READ ${file} text)
  string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
  find_names("${text}")
  string(REGEX REPLACE "\r?\n *" "\n" text "${text}")
  # The spaces around + and - stay, and those before a bracket, which may start a macro's value.
  string(REGEX REPLACE " ?([=*/,?:<>{}|&^%]) ?" "\\1" text "${text}")
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  embed(${name} "${text}")
endforeach()

list(REMOVE_DUPLICATES declared)
list(REMOVE_DUPLICATES macros)
list(REMOVE_ITEM declared main ${macros})
list(FILTER declared EXCLUDE REGEX "^vat_")
list(JOIN declared " " declared)
list(JOIN macros " " macros)
embed(declared_names "${declared} ")
embed(macro_names "${macros} ")
file(WRITE ${OUTPUT} "${header}")
