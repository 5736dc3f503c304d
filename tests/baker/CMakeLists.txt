foreach(name recorder folder limits constant skeleton)
  vat_add_test(baker_${name} ${name}.c)
endforeach()
