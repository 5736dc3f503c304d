# cmake -DSHADERS=<folder> -DOUTPUT=<header> -P EmbedShaders.cmake
# Writes each shader as a C array named after its file, without comments and indentation. They are
# arrays of numbers because C compilers need not take long strings.
file(GLOB files ${SHADERS}/*.glsl ${SHADERS}/*.vert ${SHADERS}/*.frag)
set(header "// Made by the build from the files in shaders/.\n")
foreach(file IN LISTS files)
  file(READ ${file} text)
  string(REGEX REPLACE " *//[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\r?\n *" "\n" text "${text}")
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  string(APPEND header "static const char ${name}[] = {\n${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${header}")
