# What the tools, the samples, the benchmark and the tests share. It uses only the public headers.
add_subdirectory(cli)
add_subdirectory(platform)
if(VAT_HOSTS)
  add_subdirectory(host)
  add_subdirectory(pool)
endif()
