#include "isa/exec/check/check.h"
#include "isa/exec/executor.h"
#include "isa/grid.h"

#include <string.h>

enum { SHARED_MARGIN = 256 }; /* for vector loads */

static size_t round_up(size_t bytes)
{
    return (bytes + ROW_BYTES - 1) / ROW_BYTES * ROW_BYTES;
}

static uint32_t shared_end_of(const Launch *launch)
{
    const Code *code = launch->code;
    const uint32_t static_end = SHARED_START + code->static_shared;
    if (!launch->dynamic_shared)
        return static_end;
    return MAX(static_end, code->dynamic_shared_start) + launch->dynamic_shared;
}

Block *block_new(Executor *executor)
{
    const Launch *launch = executor->launch;
    const WarpLayout layout = warp_layout(launch->code);
    const uint32_t warp_count =
        (uint32_t)(dim3_volume(launch->block) + WARP_LANES - 1) / WARP_LANES;
    g_assert(warp_count >= 1 && warp_count <= BLOCK_WARPS);
    const uint32_t shared_end = shared_end_of(launch);
    const size_t shared_at = round_up(sizeof(Block));
    const size_t warps_at = shared_at + round_up(shared_end + SHARED_MARGIN);
    const size_t bytes = warps_at + (size_t)warp_count * (size_t)layout.end;

    uint8_t *memory = arena_take(&executor->arena, bytes);
    Block *block = (Block *)(void *)memory;
    *block = (Block){.shared = memory + shared_at,
                     .shared_end = shared_end,
                     .warps = memory + warps_at,
                     .warp_bytes = (uint32_t)layout.end,
                     .warp_count = warp_count,
                     .launch = launch,
                     .arena = executor->arena};
    return block;
}

void block_free(Block *block)
{
    if (!block)
        return;
    if (block->tensor)
        tensor_block_free(block);
    for (unsigned index = 0; index < block->warp_count; index++)
        call_stack_free(block_warp(block, index)->calls);
    if (block->output)
        g_string_free(block->output, true);
    checker_free(block->checker);
    arena_unref(block->arena);
}

static void start_warp(const Executable *executable, Block *block, unsigned index, uint32_t threads)
{
    Warp *warp = block_warp(block, index);
    const Function *kernel = code_function(block->launch->code, 0);
    if (warp->calls)
        call_stack_free(g_steal_pointer(&warp->calls));
    warp->block = block;
    warp->index = (uint8_t)index;
    warp->pc = kernel->first;
    warp->lanes = warp->live = threads >= WARP_LANES ? ALL_LANES : (1U << threads) - 1;
    warp->group_count = warp->reconvergence_count = warp->spin_count = 0;
    warp->local = register_row(warp, executable->layout.local);
    warp->local_bytes = kernel->frame_bytes;
}

static void place_block(Block *block, const BlockPlace *place)
{
    const Dim3 grid = block->launch->grid, cluster = block->launch->cluster;
    block->index = place->index;
    block->position = grid_position(grid, place->index);
    block->sm = place->sm;
    block->log = place->log;
    block->peer_count = place->peers ? (uint32_t)dim3_volume(cluster) : 1;
    g_assert(block->peer_count <= CLUSTER_BLOCKS);
    for (unsigned rank = 0; rank < block->peer_count; rank++) {
        block->peers[rank] = place->peers ? place->peers[rank] : block;
        if (block->peers[rank] == block)
            block->rank = rank;
    }
}

void block_start(Executor *executor, Block *block, const BlockPlace *place)
{
    const Executable *executable = executor->executable;
    place_block(block, place);
    block->live_warps = ALL_LANES >> (BLOCK_WARPS - block->warp_count);
    block->started_warps = block->sleeping_warps = block->woken_warps = 0;
    if (!executable)
        return;
    if (block->used_barriers)
        memset(block->barriers, 0, sizeof block->barriers);
    block->used_barriers = 0;
    memset(block->shared + SCRATCH_START, 0, SCRATCH_END - SCRATCH_START);
    memset(block->shared + SHARED_START, 0, block->shared_end - SHARED_START);
    const uint32_t threads = (uint32_t)dim3_volume(block->launch->block);
    for (unsigned index = 0; index < block->warp_count; index++)
        start_warp(executable, block, index, threads - index * WARP_LANES);
    if (executor->options.check)
        checker_start(block);
    if (executable->uses_tensor)
        tensor_block_start(block);
    if (executable->allocates_in_pairs)
        tensor_prepare_pair(block);
}

void block_keep_notes(Block *block, GArray *notes)
{
    block->notes = notes;
}

uint32_t block_take_woken(Block *block)
{
    const uint32_t woken = block->woken_warps;
    block->woken_warps = 0;
    return woken;
}

void warp_leave(Block *block, unsigned warp)
{
    block->live_warps &= ~(1U << warp);
    if (block->used_barriers)
        barriers_recount(block);
    if (block->tensor)
        tensor_warp_left(block, warp);
}

bool block_is_spent(const Block *block)
{
    return !block->live_warps && !block->tensor && !block->checker &&
           !(block->output && block->output->len);
}

void block_take_output(Block *block, GString *output)
{
    if (!block->output)
        return;
    if (output)
        g_string_append_len(output, block->output->str, (gssize)block->output->len);
    g_string_truncate(block->output, 0);
}
