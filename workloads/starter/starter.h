/* A first workload file for a kernel, written from its signature. */
#pragma once

#include "base/json.h"

typedef struct {
    const char *source;    /* the .cu, .hip, .ptx or .cubin file */
    const char *reference; /* the same, as the workload is to name it */
    const char *kernel;    /* or NULL for the first */
    unsigned target;       /* the SM version for which a .cu source is compiled */
    const char *const *include_folders, *const *include_references; /* likewise; ending in NULL */
    /* The program's own launch, or NULL: its `kernel`, `grid`, `block`, `cluster`, `shared` and
     * `arguments`. Each of those has its `bits`, or an `offset` into a `buffer` of so many `bytes`.
     */
    const json_t *launch;
} StarterRequest;

/* The file's text. Triton's NAME.json and NAME.ttir are read if they lie beside NAME.ptx. */
char *starter_write(const StarterRequest *request, GError **error);

/* The C++ name and parameters of the kernel that the request names. Unlike its mangled name, they
 * are the same in every compilation. */
char *starter_find_kernel(const StarterRequest *request, GError **error);
