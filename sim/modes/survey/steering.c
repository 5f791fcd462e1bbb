#include "sim/modes/survey/steering.h"

enum { USE_STEERS = 1, USE_STORED = 2, USE_BOTH = 3, SHARED_GRANULE = 8 };

void steering_init(Steering *steering, const SmPlan *plan, const Skeleton *skeleton)
{
    *steering = (Steering){plan, skeleton, g_hash_table_new(NULL, NULL),
                           g_new0(const Allocation *, plan->program->access_count),
                           .shared_uses = g_byte_array_new()};
}

void steering_destroy(Steering *steering)
{
    g_hash_table_unref(steering->buffers);
    g_free(steering->noted);
    g_byte_array_unref(steering->shared_uses);
}

static const Allocation *note_buffer(Steering *steering, uint64_t address, unsigned use)
{
    Allocation *buffer = device_memory_locate(steering->plan->launch->memory, address);
    if (!buffer)
        return NULL;
    use |= GPOINTER_TO_UINT(g_hash_table_lookup(steering->buffers, buffer));
    g_hash_table_insert(steering->buffers, buffer, GUINT_TO_POINTER(use));
    steering->conflicts |= use == USE_BOTH ? MEMORY_GLOBAL : 0;
    return buffer;
}

static void note_global(Steering *steering, const TraceAccess *access, unsigned use,
                        const Allocation **noted)
{
    for (uint32_t left = access->pattern->lanes; left; left &= left - 1) {
        const uint64_t address = access->base + access->pattern->offset[__builtin_ctz(left)];
        if (!*noted || address - (*noted)->address >= (*noted)->size)
            *noted = note_buffer(steering, address, use);
    }
}

static void note_shared(Steering *steering, const TraceAccess *access, uint8_t use)
{
    GByteArray *uses = steering->shared_uses;
    for (uint32_t left = access->pattern->lanes; left; left &= left - 1) {
        const uint32_t address = (access->base + access->pattern->offset[__builtin_ctz(left)]) &
                                 ((1U << SHARED_RANK_SHIFT) - 1);
        const uint32_t last = (address + access->bytes - 1) / SHARED_GRANULE;
        while (uses->len <= last)
            g_byte_array_append(uses, (const uint8_t[]){0}, 1);
        for (uint32_t i = address / SHARED_GRANULE; i <= last; i++)
            if ((uses->data[i] |= use) == USE_BOTH)
                steering->conflicts |= MEMORY_SHARED;
    }
}

/* In shared memory, only the stores that the skeleton has dropped are of interest. */
static void note_access(Steering *steering, uint32_t index, const Inst *inst,
                        const TraceAccess *access)
{
    const Skeleton *skeleton = steering->skeleton;
    const unsigned traits = op_traits(inst->op);
    const bool hollow = inst->flags & FLAG_NO_DATA;
    const bool steers = !hollow && traits & TRAIT_LOADS && inst->op != OP_RED;
    const bool stores = traits & TRAIT_STORES && inst->op != OP_CP_ASYNC;
    if (access->space == SPACE_GLOBAL && skeleton->steering & MEMORY_GLOBAL && (steers || stores))
        note_global(steering, access, steers * USE_STEERS | stores * USE_STORED,
                    &steering->noted[index]);
    if ((access->space == SPACE_SHARED || access->space == SPACE_CLUSTER) &&
        skeleton->trusted & MEMORY_SHARED && hollow == ((traits & TRAIT_STORES) != 0))
        note_shared(steering, access, hollow ? USE_STORED : USE_STEERS);
}

static void note_async(Steering *steering, const Trace *trace)
{
    const bool hollow =
        code_inst(&steering->skeleton->code, trace->runs[0].pc)->flags & FLAG_NO_DATA;
    for (const TraceAsync *work = trace->async; work < trace->async + trace->async_count; work++)
        if (work->range_count &&
            (work->kind == ASYNC_STORE || (work->kind == ASYNC_LOAD && !hollow)))
            note_buffer(steering, work->ranges[0].address,
                        work->kind == ASYNC_STORE ? USE_STORED : USE_STEERS);
}

void steering_check(Steering *steering, const Trace *trace)
{
    const Skeleton *skeleton = steering->skeleton;
    const SmProgram *program = steering->plan->program;
    if (steering->conflicts & MEMORY_GLOBAL
            ? !(skeleton->trusted & MEMORY_SHARED)
            : !(skeleton->steering & MEMORY_GLOBAL) && !(skeleton->trusted & MEMORY_SHARED))
        return;
    const TraceAccess *access = trace->accesses;
    for (uint32_t i = 0; i < trace->run_count; i++) {
        const CodeRun *run = &program->runs[program->run_at[trace->runs[i].pc]];
        for (uint32_t j = run->first_access; j < run->first_access + run->access_count; j++) {
            const Inst *inst = code_inst(&skeleton->code, program->accesses[j].pc);
            for (unsigned k = 0; k < inst_accesses(inst); k++)
                note_access(steering, j, inst, access++);
        }
    }
    if (trace->async_count)
        note_async(steering, trace);
    if (trace->upper)
        steering_check(steering, trace->upper);
}
