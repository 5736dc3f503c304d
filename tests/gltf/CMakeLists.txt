vat_add_node_test(gltf_broken broken.test.mjs)
vat_add_node_test(gltf_files files.test.mjs)
