# cmake -DSHADERS=<folder> -DOUTPUT=<header> -P EmbedShaders.cmake
# Writes each shader as a C array named after its file, without comments and indentation. They are
# arrays of numbers because C compilers need not take long strings.
#
# It also writes two texts that go around the library's code where the host gives a `shading`:
# hide_names_glsl renames all that the shaders declare, and free_names_glsl frees those names and
# their macros. A declaration is found by its starting in a line's first column.
file(GLOB files ${SHADERS}/*.glsl ${SHADERS}/*.vert ${SHADERS}/*.frag)
set(header "// Made by the build from the files in shaders/.\n")
set(prefix vat_own_)
string(APPEND header "static const char hidden_name_prefix[] = \"${prefix}\";\n")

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
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  embed(${name} "${text}")
endforeach()

list(REMOVE_DUPLICATES declared)
list(REMOVE_DUPLICATES macros)
list(REMOVE_ITEM declared main ${macros})
list(FILTER declared EXCLUDE REGEX "^vat_")
foreach(name IN LISTS declared)
  string(APPEND hide "#define ${name} ${prefix}${name}\n")
endforeach()
foreach(name IN LISTS declared macros)
  string(APPEND free "#undef ${name}\n")
endforeach()
embed(hide_names_glsl "${hide}")
embed(free_names_glsl "${free}")
file(WRITE ${OUTPUT} "${header}")
