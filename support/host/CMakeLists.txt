add_custom_command(OUTPUT glad/src/gles2.c glad/include/glad/gles2.h VERBATIM
  COMMAND ${VAT_GLAD} --quiet --reproducible --api gles2=3.0 --extensions= --out-path glad c)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/glad/src/gles2.c PROPERTIES COMPILE_OPTIONS -w)

add_library(vat_glad STATIC glad/src/gles2.c)
target_include_directories(vat_glad SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/glad/include)

add_library(vat_host STATIC
  army.c battle.c camera.c host.c overlay.c picture.c program.c run.c scene.c series.c sunlight.c
  wardrobe.c window.c)
vat_configure(vat_host)
target_include_directories(vat_host PUBLIC .)
target_include_directories(vat_host SYSTEM PUBLIC ${VAT_CGLM_INCLUDE} PRIVATE ${VAT_STB_INCLUDE})
target_compile_definitions(vat_host PUBLIC ASSETS="${PROJECT_SOURCE_DIR}/assets")
target_link_libraries(vat_host PUBLIC vat vat_cli vat_glad glfw)
if(VAT_EGL)
  target_sources(vat_host PRIVATE egl.c)
  target_link_libraries(vat_host PRIVATE ${VAT_EGL_LIBRARY})
else()
  target_sources(vat_host PRIVATE hidden_window.c)
endif()
