// Random calls, against a model that simply walks each instance along its clip. All times are
// binary fractions, so that both sides are exact, and calls often fall right on an event.
// rounding.c makes random calls at times that are not.
#include "stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    SEEDS = 1500,
    CALLS = 600,
    MAX_ACTORS = 12,
    MAX_EVENTS = 2048,
};

typedef struct actor {
    vat_instance handle;
    uint64_t number; // in the order of spawning
    unsigned kinds;
    float y, key;
    vat_play_desc play, queued; // `play.time` is where it is in its clip
    bool has_queued, backward, ended;
    bool fresh;       // the events at `play.time` have yet to come
    double placed_at; // on the clock
} actor;

typedef struct world {
    test_random random;
    vat_order order;
    double now;
    actor actors[MAX_ACTORS];
    int count;
    uint64_t spawns;
    vat_event_info events[MAX_EVENTS];
    int event_count;
} world;

static world w;

static const vat_clip_desc *clip_of(const actor *a) {
    return &stage_character.clips[a->play.clip];
}

static double shown_time(const actor *a, double time) {
    double duration = clip_of(a)->duration;
    return a->play.once ? fmax(0, fmin(time, duration)) : time - duration * floor(time / duration);
}

// A loop's seam belongs to the pass that lies ahead.
static void face_forward(actor *a) {
    if (!a->play.once && shown_time(a, a->play.time) == 0)
        a->play.time = a->backward ? clip_of(a)->duration : 0;
}

static void place(actor *a, double time, double now) {
    a->play.time = shown_time(a, time);
    face_forward(a);
    a->fresh = true;
    a->ended = false;
    a->placed_at = now;
}

static void start(actor *a, vat_play_desc play, double now) {
    a->play = play;
    a->backward = play.speed < 0;
    a->has_queued = false;
    place(a, a->backward ? clip_of(a)->duration - play.time : play.time, now);
}

static void expect(const actor *a, vat_event_kind kind, double time) {
    assert_true(w.event_count < MAX_EVENTS);
    if (a->kinds & kind)
        w.events[w.event_count++] =
            (vat_event_info){kind, a->handle, a->number, a->play.clip, time};
}

static void walk(actor *a, double now, double until) {
    while (!a->play.paused && a->play.speed != 0 && !a->ended) {
        const vat_clip_desc *clip = clip_of(a);
        for (int i = 0; i < clip->event_count; i++) {
            double key = clip->events[a->backward ? clip->event_count - 1 - i : i]->time;
            double wait = (key - a->play.time) / a->play.speed;
            if ((wait > 0 || (wait == 0 && a->fresh)) && now + wait <= until) {
                expect(a, VAT_EVENT_KEY, now + wait);
                a->fresh = false;
            }
        }
        double end = a->backward ? 0 : clip->duration, wait = (end - a->play.time) / a->play.speed;
        a->fresh &= until == now && wait > 0;
        if (now + wait > until) {
            a->play.time += (until - now) * a->play.speed;
            return;
        }
        now += wait;
        expect(a, a->play.once ? VAT_EVENT_FINISH : VAT_EVENT_LOOP, now);
        a->play.time = end;
        if (a->has_queued)
            start(a, a->queued, now);
        else if (a->play.once)
            a->ended = true;
        else
            place(a, 0, now);
    }
}

static int roll(int sides) {
    return test_random_below(&w.random, sides);
}

static float any_speed(void) {
    static const float speeds[] = {1, 1, 1, 0.5f, 2, 4, -1, -2};
    return speeds[roll(TEST_COUNT(speeds))];
}

static vat_play_desc any_play(void) {
    vat_play_desc play = {.clip = roll(STILL), .speed = any_speed()};
    play.once = roll(2);
    play.paused = roll(8) == 0;
    play.time = roll(2) ? 0 : roll(4) / 8.0;
    play.fade = (float)roll(3) / 4;
    return play;
}

static void pass_time(double step) {
    double until = w.now + step;
    w.event_count = 0;
    for (int i = 0; i < w.count; i++)
        walk(&w.actors[i], w.now, until);
    assert_ok(vat_set_time(stage.crowd, w.now = until));
    // By time; at one instant by the order of spawning; and then as they were expected.
    for (int i = 0; i < w.event_count; i++) {
        vat_event_info *first = w.events;
        for (vat_event_info *other = w.events; other < w.events + w.event_count; other++)
            if (other->time < first->time ||
                (other->time == first->time && other->user < first->user))
                first = other;
        const vat_event_info *event = vat_get_event(stage.crowd, i);
        if (!event || event->kind != first->kind || event->time != first->time ||
            event->user != first->user || event->clip != first->clip ||
            event->instance.id != first->instance.id)
            test_abort("event %d is not of kind %d at %g for %d", i, first->kind, first->time,
                       (int)first->user);
        first->time = INFINITY;
    }
    assert_null(vat_get_event(stage.crowd, w.event_count));
}

static void spawn(void) {
    actor *a = &w.actors[w.count++];
    vat_play_desc play = any_play();
    *a = (actor){.number = w.spawns++, .kinds = roll(3) ? ALL_EVENTS : (unsigned)roll(8)};
    a->handle = stage_spawn((vat_spawn_desc){.play = play, .events = a->kinds, .user = a->number});
    start(a, play, w.now);
}

static void change_speed(actor *a, float speed) {
    // The header leaves open whether a clip that turns back at the instant of its start finishes.
    if (a->play.once && a->placed_at == w.now &&
        a->play.time == (speed < 0 ? 0 : clip_of(a)->duration))
        return;
    assert_ok(vat_set_speed(stage.crowd, a->handle, speed));
    a->play.speed = speed;
    if (speed == 0 || (speed < 0) == a->backward)
        return;
    a->backward = speed < 0;
    a->fresh &= a->placed_at == w.now;
    face_forward(a);
    a->ended =
        a->play.once && !a->fresh && a->play.time == (a->backward ? 0 : clip_of(a)->duration);
}

static void start_queued_if_ended(actor *a) {
    bool at_end = a->play.once && a->play.time == (a->backward ? 0 : clip_of(a)->duration);
    if (a->has_queued && (a->ended || (at_end && (a->play.paused || a->play.speed == 0))))
        start(a, a->queued, w.now);
}

static void change(actor *a) {
    vat_play_desc play = any_play();
    double time = roll(20) / 8.0 - 0.25;
    switch (roll(7)) {
    case 0:
        assert_ok(vat_play(stage.crowd, a->handle, &play));
        start(a, play, w.now);
        break;
    case 1:
        assert_ok(vat_queue(stage.crowd, a->handle, &play));
        a->queued = play;
        a->has_queued = true;
        start_queued_if_ended(a);
        // A clip that was put at its end, and has not moved since, may end now or with the next
        // time.
        if (a->fresh)
            pass_time(0);
        break;
    case 2:
        assert_ok(vat_seek(stage.crowd, a->handle, time));
        if (shown_time(a, time) != shown_time(a, a->play.time))
            place(a, time, w.now);
        break;
    case 3:
        change_speed(a, roll(8) ? play.speed : 0);
        break;
    case 4:
        assert_ok(vat_set_paused(stage.crowd, a->handle, a->play.paused = roll(3) == 0));
        break;
    case 5:
        assert_ok(vat_set_position(stage.crowd, a->handle, 0, a->y = (float)(roll(5) - 2), 0));
        assert_ok(vat_set_sort_key(stage.crowd, a->handle, a->key = (float)(roll(5) - 2)));
        break;
    default:
        assert_ok(vat_remove(stage.crowd, a->handle));
        *a = w.actors[--w.count];
    }
    start_queued_if_ended(a);
}

static int by_painting(const void *first, const void *second) {
    const actor *a = first, *b = second;
    float gap = w.order == VAT_ORDER_Y     ? b->y - a->y
                : w.order == VAT_ORDER_KEY ? a->key - b->key
                                           : 0;
    return gap != 0 ? (gap > 0) - (gap < 0) : (a->number > b->number) - (a->number < b->number);
}

static void compare(bool with_order) {
    qsort(w.actors, (size_t)w.count, sizeof *w.actors, by_painting);
    for (int i = 0; i < w.count; i++) {
        const actor *a = &w.actors[i];
        const vat_instance_info *info = stage_info(a->handle);
        assert_int_equal(info->clip, a->play.clip);
        assert_int_equal(info->queued_clip, a->has_queued ? a->queued.clip : -1);
        assert_near(info->time, shown_time(a, a->play.time), 0);
        if (with_order)
            assert_int_equal(vat_get_instance_at(stage.crowd, i).id, a->handle.id);
    }
    assert_int_equal(vat_get_crowd_info(stage.crowd)->instances, w.count);
}

TEST(random_calls_agree_with_the_model) {
    for (int seed = 0; seed < SEEDS; seed++) {
        w = (world){
            .random = {(uint64_t)seed}, .order = (vat_order)(seed % 3), .now = seed % 2 ? 0 : 500};
        stage.crowd = vat_create_crowd(
            stage.vat,
            &(vat_crowd_desc){.capacity = 1, .time = w.now, .order = w.order, .fades = true});
        for (int call = 0; call < CALLS; call++) {
            int choice = roll(8);
            if (choice < 2)
                pass_time(roll(roll(8) ? 4 : 40) / 8.0);
            else if (w.count == 0 || (choice == 2 && w.count < MAX_ACTORS))
                spawn();
            else
                change(&w.actors[roll(w.count)]);
            compare(roll(10) == 0); // asking for the order closes gaps, which should also stay open
        }
        vat_destroy_crowd(stage.crowd);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(random_calls_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
