vat_add_test(baker_frames frames.c)
