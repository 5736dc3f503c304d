# Both the installed package and the source tree define vat_add_asset() from here.
cmake_policy(VERSION 3.10...3.21)

# Sets `result` to a vat that runs on the machine that builds: a path, or the name of a target.
function(vat_find_command result)
  if(NOT VAT_EXECUTABLE AND TARGET vat::vat_tool AND NOT CMAKE_CROSSCOMPILING)
    set(${result} vat::vat_tool PARENT_SCOPE)
    return()
  endif()
  find_program(VAT_EXECUTABLE vat NO_CMAKE_FIND_ROOT_PATH DOC "The vat command that bakes assets")
  if(NOT VAT_EXECUTABLE)
    message(FATAL_ERROR "vat_add_asset() needs the vat command. Set VAT_EXECUTABLE to its path or, "
      "unless you are cross-compiling, build libvat with VAT_TOOLS=ON.")
  endif()
  set(${result} "${VAT_EXECUTABLE}" PARENT_SCOPE)
endfunction()

# vat_add_asset(<target> SOURCE <file> OUTPUT <folder> [OPTIONS <argument of vat bake>...])
#
# Adds a target, built by default, that bakes SOURCE into OUTPUT. It bakes again when the options,
# the vat command or any file that the last bake read has changed, or when one of the four files
# that every asset has is gone. A relative OUTPUT counts from the current build folder, and all
# other paths from the current source folder.
function(vat_add_asset target)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "vat_add_asset() needs CMake 3.21 or later")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 asset "" "SOURCE;OUTPUT" OPTIONS)
  if(NOT DEFINED asset_SOURCE OR NOT DEFINED asset_OUTPUT OR DEFINED asset_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: vat_add_asset(<target> SOURCE <file> OUTPUT <folder> [OPTIONS ...])")
  endif()
  vat_find_command(command)
  get_filename_component(folder "${asset_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${target}.vat.d")
  # The Makefile generators add each depfile to what they kept of earlier ones, so that an input
  # which is gone would have the asset baked in every build. Without that record they start afresh.
  set(forget_inputs "")
  if(CMAKE_GENERATOR MATCHES "Make")
    set(forget_inputs COMMAND "${CMAKE_COMMAND}" -E rm -f
      "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")
  endif()
  # The first is the depfile's target. Only the bake knows whether there are further pages.
  set(files vat.json vat.mesh.json vat-data.png vat-atlas-0.png)
  list(TRANSFORM files PREPEND "${folder}/")
  # The depfile names the source too. DEPENDS could not: a sequence's run_#.png is no file.
  add_custom_command(OUTPUT ${files}
    COMMAND "${command}" bake "${asset_SOURCE}" -o "${folder}" --depfile "${depfile}" ${asset_OPTIONS}
    ${forget_inputs}
    DEPENDS "${command}"
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Baking ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${files})
  foreach(page RANGE 1 7)
    set_property(TARGET ${target} APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${folder}/vat-atlas-${page}.png")
  endforeach()
endfunction()
