foreach(name broken corpus files look motion options)
  vat_add_node_test(gltf_${name} ${name}.test.mjs)
endforeach()
