foreach(name files processes text)
  vat_add_test(platform_${name} ${name}.c)
endforeach()
