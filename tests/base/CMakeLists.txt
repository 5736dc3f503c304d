vat_add_inner_test(base_sort sort.c)
