foreach(name recorder folder limits constant)
  vat_add_test(baker_${name} ${name}.c)
endforeach()
