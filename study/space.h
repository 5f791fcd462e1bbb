/* The points of a study: every combination of workloads, GPUs, parameters and settings. */
#pragma once

#include "study/experiment.h"

enum { SPACE_MAX_POINTS = 100000 };

typedef enum { AXIS_WORKLOAD, AXIS_ARCH, AXIS_PARAM, AXIS_SET, AXIS_SOURCE } AxisKind;

typedef struct {
    AxisKind kind;
    char *key;  /* the parameter's or the setting's name */
    char *name; /* its column: the key, unless another column has that */
    GStrv values;
    unsigned count;
} Axis;

/* The workloads come first and the GPUs second. The last axis varies fastest. */
typedef struct {
    GPtrArray *axes;
    unsigned points;
} StudySpace;

/* `arch` and each value of a NAME=VALUES text is a list for values_expand. Refuses a name or a
 * value that is wrong whatever it is combined with. */
StudySpace *space_new(const char *const *workloads, const char *arch, const char *const *parameters,
                      const char *const *settings, GError **error);

/* Adds, as the last axis, files that take the place of each workload's source. Each text is a file,
 * a folder of them, or a list of those. */
bool space_add_sources(StudySpace *space, const char *const *texts, GError **error);
void space_free(StudySpace *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudySpace, space_free)

static inline const Axis *space_axis(const StudySpace *space, unsigned axis)
{
    return g_ptr_array_index(space->axes, axis);
}

/* Which of an axis's values a point has, and the point that differs from it only in that. */
unsigned space_choice(const StudySpace *space, unsigned point, unsigned axis);
unsigned space_move(const StudySpace *space, unsigned point, unsigned axis, unsigned choice);

Experiment *space_load(const StudySpace *space, unsigned point, GError **error);

/* The experiment of the last point that a thread has run. */
typedef struct {
    Experiment *experiment;
    unsigned point;
} LastPoint;

/* As space_load, but `last` keeps the experiment. Points that differ only in their settings share
 * one, with its code and buffers. */
Experiment *space_load_after(const StudySpace *space, unsigned point, LastPoint *last,
                             GError **error);

static inline void last_point_clear(LastPoint *last)
{
    g_clear_pointer(&last->experiment, experiment_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LastPoint, last_point_clear)

/* Each axis's name to the point's value, as text. */
json_t *space_values_json(const StudySpace *space, unsigned point);

/* A list of {name, kind, key, values}, and the reverse, which checks only the form. */
json_t *space_to_json(const StudySpace *space);
StudySpace *space_from_json(const json_t *json);

/* "1,4..6,8..32:x2,48MiB..96MiB:24MiB" to its values. A comma inside brackets is no separator. */
GStrv values_expand(const char *list, GError **error);
