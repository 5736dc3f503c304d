foreach(name attachments events hit_boxes instances models outfits property queries rounding setters
    soak)
  vat_add_test(playback_${name} ${name}.c stage.c)
endforeach()
