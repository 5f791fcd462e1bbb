/* Kernels for AMD's gfx942, by LLVM's tools, which are found at run time. Their answers are kept in
 * the user's cache folder. */
#pragma once

#include "isa/gcn/object.h"
#include "isa/ptx/parse/module.h"
#include "workloads/compile/toolkit.h"

typedef struct {
    CodeObject *object;
    char *listing;
    char *tools;         /* who made or read it */
    GString *ir;         /* NULL if it came compiled */
    GHashTable *refused; /* a kernel's name to why it has no code; likewise */
} HipModule;

bool hip_has_tools(void);

/* `path` names the source, which is HIP if it ends in .hip, and else CUDA. */
HipModule *hip_compile(const CompileRequest *request, const char *path, GError **error);

/* Of a code object. */
HipModule *hip_open(GBytes *file, const char *path, GError **error);

void hip_module_free(HipModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HipModule, hip_module_free)

/* Compiles it again, with only the kernels of a table from names to most registers. */
bool hip_cap_registers(HipModule *module, GHashTable *caps, const char *path, GError **error);

/* Its kernels, their parameters and its variables, as workloads find those of PTX: as text, and
 * parsed. */
char *hip_declarations(const HipModule *module);
PtxModule *hip_declare(const HipModule *module, const char *path, GError **error);

/* `load_address` is from code_object_load. */
Code *hip_kernel(const HipModule *module, const char *name, uint64_t load_address, GError **error);
