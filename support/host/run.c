#include "run.h"

#include "platform.h"

#include <stdio.h>
#include <stdlib.h>

bool run_open(run *r, int default_frames) {
    host_desc desc = {r->name, 1280, 720, r->headless, r->desktop_gl};
    if (r->size[0] > 0) {
        desc.width = (int)r->size[0];
        desc.height = (int)r->size[1];
    }
    if (!host_open(&r->host, &desc))
        return false;
    if (r->host.window)
        return true;
    r->frames = r->frames ? r->frames : default_frames;
    if (!r->headless && !r->screenshot) {
        snprintf(r->picture, sizeof r->picture, "%s.png", r->name);
        r->screenshot = r->picture;
    }
    if (!r->headless)
        fprintf(stderr, "There is no display, so %s draws %d frames without one.\n", r->name,
                r->frames);
    return true;
}

static void save_screenshot(run *r) {
    r->failed = !host_save_picture(&r->host, r->screenshot, false);
    char path[PLATFORM_PATH_SIZE];
    if (!r->failed && platform_real_path(r->screenshot, path))
        fprintf(stderr, "The picture is in %s\n", path);
}

bool run_next_frame(run *r, const float background[4]) {
    host *h = &r->host;
    bool ended = h->frame + 1 == r->frames && r->frames > 0;
    // A screenshot must be read before its frame is shown, so one more is drawn after closing.
    ended |= r->closing;
    if (ended && r->screenshot && !r->failed)
        save_screenshot(r);
    if (ended || r->failed)
        return false;
    r->closing = !host_next_frame(h, background);
    return true;
}

int run_close(run *r) {
    host_close(&r->host);
    return r->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
