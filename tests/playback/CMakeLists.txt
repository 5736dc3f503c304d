foreach(name events instances property queries soak)
  vat_add_test(playback_${name} ${name}.c stage.c)
endforeach()
