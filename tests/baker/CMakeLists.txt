foreach(name recorder folder)
  vat_add_test(baker_${name} ${name}.c)
endforeach()
