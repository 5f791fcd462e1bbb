/* A workload's buffer: its type, and the recipe for its first contents. */
#pragma once

#include "isa/code.h"
#include "workloads/expression.h"

#define BUFFER_MAX_BYTES (UINT64_C(1) << 38)

typedef enum { INIT_ZERO, INIT_CONSTANT, INIT_IOTA, INIT_RANDOM, INIT_BYTES } InitKind;

typedef struct {
    char *name;
    Type type;
    uint64_t count;
    char *symbol; /* the PTX name of the variable in which it lies, or NULL */

    InitKind init;
    Number low, high; /* INIT_RANDOM's range; `low` is also INIT_CONSTANT's value */
    uint32_t seed;
    GBytes *bytes; /* INIT_BYTES: all of them, from a list or a file */
} Buffer;

void buffer_free(Buffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Buffer, buffer_free)

uint64_t buffer_size(const Buffer *buffer);

/* `bytes` are buffer_size zeroes, aligned for the type. */
void buffer_fill(const Buffer *buffer, void *bytes);

/* Only the whole elements in `size` bytes from `offset` on. */
void buffer_fill_piece(const Buffer *buffer, void *bytes, uint64_t offset, uint64_t size);

/* The names of the types that an element can have, ending in NULL; and TYPE_NONE for any other. */
extern const char *const element_type_names[];
Type element_type(const char *name);

/* Refuses, for an integer type, a fraction or a number that fits it neither signed nor unsigned. */
bool element_store(Type type, Number value, void *element, GError **error);
double element_load(Type type, const void *elements, uint64_t index);
