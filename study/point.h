/* One point of a sweep, kept in a journal: a folder with a file for each finished point, named by
 * a hash of all that its result depends on. So a changed input is never taken for a finished one.
 */
#pragma once

#include "study/expect.h"
#include "study/space.h"

typedef struct {
    const StudySpace *space;
    const char *journal;
    SimOptions options;
    bool skip_expect;
    References *references;
    const char *const *requirements; /* ending in NULL, or NULL */
} PointContext;

/* The point's row, if it is in the journal or needs no simulation. Otherwise NULL, and `path` is
 * where the row will appear. */
json_t *point_find(const PointContext *context, unsigned point, char **path);

/* Simulates the point unless it is in the journal, as `found` tells. A point that fails is a row
 * with its reason; an error means that the journal cannot be written. */
json_t *point_run(const PointContext *context, unsigned point, LastPoint *last, bool *found,
                  GError **error);

/* NULL if there is no whole row there. */
json_t *point_read(const char *path);

/* This program's own file, or NULL if that cannot be told. */
char *program_path(void);
