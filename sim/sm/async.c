#include "sim/sm/async.h"

#include "isa/tensor_forms.h"
#include "sim/sm/sm.h"

enum { TENSOR_MEMORY_ROWS = 128 };

void signal_at(BlockSlot *block, uint32_t ticket, Cycle at)
{
    if (!ticket)
        return;
    block->holds++;
    agenda_add(&block->sm->timers, at, timer_word(TIMER_SIGNAL, block - block->sm->blocks, ticket));
}

/* Returns when shared memory has moved the bytes. */
static Cycle use_banks(Sm *sm, double bytes, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Cycle cycles = (Cycle)(shared_memory_cycles(arch, bytes) + 0.5);
    sm->worker->tally.busy[RESOURCE_MEMORY_PIPE] += cycles * TICKS_PER_CYCLE;
    return lsu_lend_banks(&sm->lsu, cycles, now);
}

static void request_range(Sm *sm, ByteRange range, RequestKind kind, Cycle now)
{
    const Tick line_time = to_ticks(sm->plan->arch->tma_line_cycles);
    const uint64_t end = range.address + range.bytes;
    for (uint64_t line = range.address / LINE_BYTES; line * LINE_BYTES < end; line++) {
        Request request = {.line = (uint32_t)line,
                           .waiter = kind == REQUEST_READ ? next_waiter(&sm->waiters) : 0,
                           .kind = kind};
        for (unsigned i = 0; i < LINE_SECTORS; i++) {
            const uint64_t first = line * LINE_BYTES + (uint64_t)i * SECTOR_BYTES;
            const uint64_t from = later(first, range.address),
                           to = sooner(first + SECTOR_BYTES, end);
            request.bytes[i] = to > from && kind == REQUEST_WRITE ? to - from : 0;
            request.sectors |= (to > from) << i;
        }
        const Tick start = take_turn(&sm->async.tma_free, now * TICKS_PER_CYCLE, line_time);
        sm->worker->tally.busy[RESOURCE_BULK_COPY] += line_time;
        port_send(&sm->port, request, to_cycles(start), NULL);
    }
}

/* The data of a multicast load takes the link of each other SM that gets it. Returns when the last
 * is through. */
static Cycle multicast(const BlockSlot *block, const TraceAsync *work, Cycle now)
{
    Tick end = 0;
    for (uint32_t rank = 0; rank < block->peer_count; rank++) {
        Sm *peer = block->peers[rank]->sm;
        if (!(work->blocks >> rank & 1) || peer == block->sm)
            continue;
        const Tick cost = work->shared_bytes / SECTOR_BYTES * peer->port.costs.sector_in;
        peer->port.busy_in += cost;
        end = later(end, take_turn(&peer->port.in_free, now * TICKS_PER_CYCLE, cost) + cost);
    }
    return to_cycles(end);
}

/* What a load writes into shared memory takes no time from its readers. */
static void bulk_copy(Sm *sm, WarpSlot *warp, const TraceAsync *work, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const RequestKind kind = work->kind == ASYNC_LOAD    ? REQUEST_READ
                             : work->kind == ASYNC_STORE ? REQUEST_WRITE
                                                         : REQUEST_PREFETCH;
    const bool mapped = code_inst(sm->plan->program->code, warp->group->pc)->mode & BULK_TENSOR;
    const unsigned latency = arch->tma_latency + (mapped ? arch->tma_map_latency : 0);
    const uint32_t first = sm->port.requests.tail;
    Waiter waiter = {.block = warp->block,
                     .chain = &sm->async.bulk_loads,
                     .ticket = work->ticket,
                     .after = latency};
    for (uint32_t i = 0; i < work->range_count; i++)
        request_range(sm, work->ranges[i], kind, now);
    waiter.missing = sm->port.requests.tail - first;
    if (kind == REQUEST_READ) {
        waiter.floor = later(multicast(warp->block, work, now), now + latency);
        waiter_add(sm, &waiter);
    } else if (kind == REQUEST_WRITE) {
        /* Its group ends when the source has been read, which is what kernels wait for. */
        set_scoreboard(warp, commit_scoreboard(warp, COMMIT_BULK),
                       later(use_banks(sm, work->shared_bytes, now), to_cycles(sm->port.out_free)) +
                           latency);
    }
}

double mma_operand_bytes(unsigned rows, const MatrixShape *shape, Type type)
{
    return (double)rows * shape->k * type_bits(type) / 8;
}

double wgmma_cycles(const Arch *arch, const MatrixShape *shape)
{
    return matrix_operations(shape) / WARPS_IN_GROUP /
           (matrix_peak(arch, shape) / arch->sm_schedulers);
}

static Cycle use_tensor_core(Sm *sm, unsigned core, double cycles, Cycle now)
{
    const Tick cost = to_ticks(cycles);
    sm->worker->tally.busy[RESOURCE_TENSOR] += cost;
    return to_cycles(take_turn(&sm->async.tensor_free[core], now * TICKS_PER_CYCLE, cost) + cost);
}

/* One warp's quarter of a wgmma, on its scheduler's tensor core. The four share one reading of B.
 */
void issue_wgmma(Sm *sm, WarpSlot *warp, const Inst *inst, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const MatrixShape *shape = &inst->matrix;
    const double bytes = mma_operand_bytes(shape->n, shape, shape->b_type) +
                         shape->a_in_shared * mma_operand_bytes(shape->m, shape, shape->a_type) /
                             (1 + shape->sparse);
    const double cycles = wgmma_cycles(arch, shape);
    const Cycle end = later(use_tensor_core(sm, warp->scheduler_index, cycles, now),
                            use_banks(sm, bytes / WARPS_IN_GROUP, now));
    set_scoreboard(warp, commit_scoreboard(warp, COMMIT_WGMMA), end + arch->tensor_async_latency);
}

/* An MMA into tensor memory takes all of the tensor cores of one SM, or of two. */
static void tensor_memory_mma(Sm *sm, BlockSlot *block, const TraceAsync *work, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const MatrixShape *shape = &work->matrix;
    const unsigned sms = MAX(shape->blocks, 1), rows = shape->m / sms;
    /* One SM with half of the rows uses half of its cores; a pair splits the columns instead. */
    const double idle = sms == 1 && rows < TENSOR_MEMORY_ROWS ? 2 : 1;
    const double cycles = idle * matrix_operations(shape) / sms / matrix_peak(arch, shape);
    /* The cores load all of A before B flows through them. */
    const double a_bytes = shape->a_in_shared * mma_operand_bytes(rows, shape, shape->a_type);

    Cycle end = 0;
    for (uint32_t rank = 0; rank < block->peer_count; rank++) {
        BlockSlot *peer = block->peers[rank];
        if (peer != block && !(work->blocks >> rank & 1))
            continue;
        const Cycle start = a_bytes ? use_banks(peer->sm, a_bytes, now) : now;
        for (unsigned core = 0; core < sm->scheduler_count; core++)
            end = later(end, use_tensor_core(peer->sm, core, cycles, start));
        end = later(end, use_banks(peer->sm, work->shared_bytes - a_bytes, now));
    }
    sm->worker->tally.counters.tensor_flops += (uint64_t)matrix_operations(shape);
    sm->worker->tally.tensor_peak = MAX(sm->worker->tally.tensor_peak, matrix_peak(arch, shape));
    block->mma_done_at =
        later(block->mma_done_at, end + (sms > 1) * (Cycle)arch->tensor_pair_latency);
}

void issue_tensor_transfer(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Inst *inst = code_inst(sm->plan->program->code, group->pc);
    const unsigned words = MAX(inst->dst_count, inst->src_count - 1);
    const Cycle cycles = (Cycle)(words * WARP_LANES * sizeof(uint32_t) / arch->tensor_memory_width);
    const Cycle end =
        take_turn(&sm->async.tensor_memory_free[warp->scheduler_index], now, cycles) + cycles;
    sm->worker->tally.busy[RESOURCE_TENSOR_MEMORY] += cycles * TICKS_PER_CYCLE;
    if (inst->op == OP_TMEM_LD)
        set_scoreboard(warp, group->scoreboard, end + arch->tensor_memory_latency);
    else
        warp_hold(warp, end, STALL_TENSOR);
}

void start_async(Sm *sm, WarpSlot *warp, const TraceAsync *work, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    BlockSlot *block = warp->block;
    switch ((AsyncKind)work->kind) {
    case ASYNC_LOAD:
    case ASYNC_STORE:
    case ASYNC_PREFETCH:
        bulk_copy(sm, warp, work, now);
        break;
    case ASYNC_REMOTE:
        signal_at(block, work->ticket,
                  later(use_banks(sm, work->shared_bytes, now),
                        now + (Cycle)(work->shared_bytes / arch->link_write_width)));
        break;
    case ASYNC_MMA:
        tensor_memory_mma(sm, block, work, now);
        break;
    case ASYNC_TMEM_COPY:
        block->mma_done_at = later(block->mma_done_at, use_banks(sm, work->shared_bytes, now));
        break;
    case ASYNC_AFTER_COPIES: {
        const Waiter waiter = {.block = block,
                               .chain = &warp->loads,
                               .ticket = work->ticket,
                               .floor = later(now, warp->served) + arch->l1_latency};
        waiter_add(sm, &waiter);
        break;
    }
    case ASYNC_AFTER_MMAS:
        signal_at(block, work->ticket, later(now, block->mma_done_at) + arch->tensor_async_latency);
        break;
    }
}
