// make_snapshot_seeds FOLDER: writes snapshots of random crowds, as inputs for fuzz_snapshot.
#include "troupe.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    static troupe t;
    if (argc != 2)
        return 2;
    troupe_open(&t, ARM_2D);
    for (int seed = 0; seed < 26; seed++) {
        vat_crowd *crowd = troupe_crowd(&t, VAT_ORDER_Y, false);
        troupe_play(&t, crowd, (uint64_t)seed, 10 + 4 * seed);
        saved s = troupe_save(crowd);
        test_write_file(test_join(argv[1], (char[]){(char)('a' + seed), '\0'}).text, s.bytes,
                        s.size);
        free(s.bytes);
    }
    troupe_close(&t);
    return 0;
}
