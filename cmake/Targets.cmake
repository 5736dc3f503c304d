# The language level and warnings of the project's own targets. Nothing here is global.
function(vat_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC) # 4068 would warn of each pragma for GCC
    target_compile_options(${target} PRIVATE /W3 /utf-8 /wd4068 $<$<BOOL:${VAT_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
      -Wno-missing-field-initializers
      $<$<BOOL:${VAT_WERROR}>:-Werror>)
    if(CMAKE_C_COMPILER_ID MATCHES Clang) # its later releases suspect enum constants in arithmetic
      target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
    endif()
    if(MINGW) # its isnan() and isfinite() macros convert a double to float in a dead branch
      target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    target_link_libraries(${target} PRIVATE m)
  endif()
endfunction()
