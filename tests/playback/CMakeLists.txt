foreach(name events instances models property queries rounding soak)
  vat_add_test(playback_${name} ${name}.c stage.c)
endforeach()
