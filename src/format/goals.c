// A joint is turned in its parent's space, so a mirror or an uneven scale above it does no harm.
#include "goals.h"

#include "quaternion.h"

// Two directions count as one line when the sine between them is under this.
#define LEAST_SINE 1e-4f

enum {
    MOST_BENDS = 8, // one is enough, unless the upper bone is stretched
};

// The space that a joint turns in, with the joint at its origin.
typedef struct pivot {
    const vat_solver *solver;
    int joint;
    vat_affine from_model;
} pivot;

typedef struct turn {
    float axis[3], angle;
} turn;

static bool find_pivot(const vat_solver *solver, int joint, pivot *out) {
    *out = (pivot){solver, joint};
    if (!vat_invert_affine(vat_solved_world(solver, solver->asset->skeleton.parents[joint]),
                           &out->from_model))
        return false;
    for (int i = 0; i < 3; i++)
        out->from_model.m[9 + i] -= vat_solved_joint(solver, joint)->translation[i];
    return true;
}

// Where a point of some joint's own space lies.
static void locate(const pivot *p, int joint, const float point[3], float out[3]) {
    float in_model[3];
    vat_transform_point(vat_solved_world(p->solver, joint)->m, point, in_model);
    vat_transform_point(p->from_model.m, in_model, out);
}

static bool normalize(float v[3], float least) {
    float length = vat_length(v);
    if (!(length > least && length <= FLT_MAX))
        return false;
    for (int i = 0; i < 3; i++)
        v[i] /= length;
    return true;
}

// Makes `axis` a unit that is square to `line`, for a turn that has no plane of its own.
static void choose_axis(const pivot *p, const float line[3], float axis[3]) {
    memcpy(axis, (float[]){0, 0, 1}, 3 * sizeof *axis);
    for (size_t i = 3; p->solver->asset->kind.is_3d && i-- > 0;) {
        const float *model_axis = p->from_model.m + 3 * i;
        vat_cross(model_axis, line, axis);
        if (normalize(axis, 0.1f * vat_length(model_axis) * vat_length(line)))
            return;
    }
}

// It has no angle if either vector has no direction.
static turn turn_between(const pivot *p, const float from[3], const float to[3]) {
    turn t;
    vat_cross(from, to, t.axis);
    float lengths = vat_length(from) * vat_length(to), cosine = vat_dot(from, to);
    if (!(lengths > 0 && lengths < 1e18f))
        return (turn){{0, 0, 1}, 0};
    t.angle = atan2f(vat_length(t.axis), cosine);
    if (!normalize(t.axis, cosine < 0 ? LEAST_SINE * lengths : 0))
        choose_axis(p, from, t.axis);
    return t;
}

static void apply_turn(const pivot *p, turn t) {
    vat_joint joint = *vat_solved_joint(p->solver, p->joint);
    if (p->solver->asset->kind.is_3d) {
        float sine = sinf(t.angle / 2);
        vat_multiply_quaternions(
            (float[]){t.axis[0] * sine, t.axis[1] * sine, t.axis[2] * sine, cosf(t.angle / 2)},
            joint.rotation, joint.rotation);
    } else {
        for (int i = 0; i < 2; i++)
            joint.rotation[i] += t.angle * t.axis[2] / VAT_FULL_TURN;
    }
    vat_change_joint(p->solver, p->joint, &joint);
}

// ---- Aiming -------------------------------------------------------------------------------------

// The line of aim need not pass through the pivot. So the point of it that turns to the target is
// the one that is as far from the pivot.
static turn turn_to_aim(const pivot *p, const vat_goal *goal, const float target[3]) {
    float origin[3], in_model[3], direction[3], wanted[3];
    locate(p, goal->bone, goal->offset, origin);
    vat_transform_vector(vat_solved_world(p->solver, goal->bone)->m, goal->direction, in_model);
    vat_transform_vector(p->from_model.m, in_model, direction);
    vat_transform_point(p->from_model.m, target, wanted);
    if (!normalize(direction, 0))
        return (turn){{0, 0, 1}, 0};
    float along = vat_dot(origin, direction);
    float square = along * along - vat_dot(origin, origin) + vat_dot(wanted, wanted);
    for (int i = 0; i < 3; i++)
        origin[i] += direction[i] * (sqrtf(vat_max(square, 0)) - along);
    return turn_between(p, origin, wanted);
}

static void aim(const vat_solver *solver, const vat_goal *goal, const float target[3]) {
    float left = goal->limit;
    for (int i = 0; i < goal->chain_count; i++) {
        pivot p;
        if (!find_pivot(solver, goal->chain[i], &p))
            continue;
        turn t = turn_to_aim(&p, goal, target);
        t.angle = vat_min(t.angle, left) / (float)(goal->chain_count - i);
        left -= t.angle;
        apply_turn(&p, t);
    }
}

// ---- Reaching -----------------------------------------------------------------------------------

static const float zero[3] = {0};

// In 2D, whether the elbow is on the other side of the limb than the goal wants it.
static bool is_bent_wrongly(const pivot *shoulder, const vat_goal *goal, const float wanted[3]) {
    float elbow[3], hand[3], bend[3], has[3], wants[3];
    locate(shoulder, goal->chain[1], zero, elbow);
    locate(shoulder, goal->bone, goal->offset, hand);
    vat_transform_vector(shoulder->from_model.m, goal->direction, bend);
    vat_cross(hand, elbow, has);
    vat_cross(wanted, bend, wants);
    return has[2] * wants[2] < 0;
}

// Bends the elbow so that the hand is `distance` from the shoulder. Returns the turn that it made.
static float bend_elbow(const pivot *shoulder, const pivot *elbow, const vat_goal *goal,
                        float distance, bool flips) {
    float upper[3], lower[3], hand[3], span[3];
    locate(elbow, shoulder->joint, zero, upper);
    locate(elbow, goal->bone, goal->offset, lower);
    locate(shoulder, goal->bone, goal->offset, hand);
    for (int i = 0; i < 3; i++)
        span[i] = lower[i] - upper[i];
    float a = vat_length(upper), b = vat_length(lower);
    if (!(a * b > 0 && a * b < 1e18f))
        return 0;
    // The two spaces' lengths compare along the limb, or if that is folded flat, along its upper
    // bone.
    if (vat_length(span) < 0.01f * a) {
        memcpy(span, upper, sizeof span);
        locate(shoulder, elbow->joint, zero, hand);
    }
    distance *= vat_length(span) / vat_max(vat_length(hand), FLT_MIN);
    float cosine = (a * a + b * b - distance * distance) / (2 * a * b);
    turn t = turn_between(elbow, upper, lower);
    t.angle = (flips ? -1.0f : 1.0f) * acosf(vat_min(vat_max(cosine, -1), 1)) - t.angle;
    apply_turn(elbow, t);
    return t.angle;
}

// Twists the limb about the line to its hand, until the elbow points as the goal says.
static void twist_to_bend(const pivot *shoulder, const vat_goal *goal, const float wanted[3]) {
    turn t = {{wanted[0], wanted[1], wanted[2]}};
    float elbow[3], bend[3], has[3], wants[3], sine[3];
    locate(shoulder, goal->chain[1], zero, elbow);
    vat_transform_vector(shoulder->from_model.m, goal->direction, bend);
    if (!normalize(t.axis, 0))
        return;
    vat_cross(t.axis, elbow, has);
    vat_cross(t.axis, bend, wants);
    if (!normalize(has, LEAST_SINE * vat_length(elbow)) ||
        !normalize(wants, LEAST_SINE * vat_length(bend)))
        return;
    vat_cross(has, wants, sine);
    t.angle = atan2f(vat_dot(sine, t.axis), vat_dot(has, wants));
    apply_turn(shoulder, t);
}

static void reach(const vat_solver *solver, const vat_goal *goal, const float target[3]) {
    pivot shoulder, elbow;
    float wanted[3], hand[3];
    if (!find_pivot(solver, goal->chain[0], &shoulder) ||
        !find_pivot(solver, goal->chain[1], &elbow))
        return;
    vat_transform_point(shoulder.from_model.m, target, wanted);
    bool is_3d = solver->asset->kind.is_3d, has_bend = vat_length(goal->direction) > 0;
    for (int i = 0; i < MOST_BENDS; i++) {
        bool flips = !is_3d && has_bend && is_bent_wrongly(&shoulder, goal, wanted);
        if (fabsf(bend_elbow(&shoulder, &elbow, goal, vat_length(wanted), flips)) < 1e-4f)
            break;
    }
    locate(&shoulder, goal->bone, goal->offset, hand);
    apply_turn(&shoulder, turn_between(&shoulder, hand, wanted));
    if (is_3d && has_bend)
        twist_to_bend(&shoulder, goal, wanted);
}

void vat_solve_goal(const vat_solver *solver, const vat_goal *goal, const float target[3]) {
    vat_joint before[VAT_MAX_GOAL_BONES];
    for (int i = 0; i < goal->chain_count; i++)
        before[i] = *vat_solved_joint(solver, goal->chain[i]);
    (goal->kind == VAT_GOAL_AIM ? aim : reach)(solver, goal, target);
    for (int i = 0; i < goal->chain_count; i++)
        vat_ease_joint(solver, goal->chain[i], &before[i], goal->weight);
}
