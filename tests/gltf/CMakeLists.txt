foreach(name blend broken clips copies corpus extensions faults fbx files golem look materials motion options
    outside retarget wardrobe)
  vat_add_node_test(gltf_${name} ${name}.test.mjs)
endforeach()
vat_mark_long(gltf_corpus)
