/* The load-store unit. Shared memory, L1 and shuffles share one pipe, which takes a wavefront a
 * cycle. An instruction waits in its scheduler's queue, has its operands read, and waits again in
 * a queue that all share. */
#pragma once

#include "isa/exec/lanes.h"
#include "sim/sm/port.h"
#include "sim/sm/slots.h"

enum { GATE_CLOSED = 1 << 29 }; /* how far off a gate is put whose time is not known */

enum { LONGEST_LSU_QUEUE = 64 };

/* When each of a queue's entries is taken: a ring. */
typedef struct {
    size_t oldest, last; /* it is filled downwards, from the last place */
    Cycle taken[LONGEST_LSU_QUEUE];
} QueueTimes;

static inline Cycle queue_oldest(const QueueTimes *queue)
{
    return queue->taken[queue->oldest];
}

/* It takes the oldest's place. Returns the one that is then the oldest. */
static inline Cycle queue_add(QueueTimes *queue, Cycle taken)
{
    const size_t oldest = queue->oldest, next = sooner(oldest - 1, queue->last);
    queue->taken[oldest] = taken;
    queue->oldest = next;
    return queue->taken[next];
}

/* A scheduler's way into the pipe and back. */
typedef struct __attribute__((aligned(HOST_LINE))) LsuQueue {
    Cycle operands_free, results_free;
    QueueTimes entries;
} LsuQueue;

typedef struct {
    const Arch *arch;
    Scheduler *schedulers; /* whose gates it closes while it is full */
    Cycle pipe_free[2];    /* for shared memory, and for L1 where that is apart */
    unsigned l1_pipe;      /* which of those L1 uses */
    uint32_t global_delay; /* of its gate beyond shared memory's: GATE_CLOSED, or 0 */
    Cycle banks_free;      /* shared memory, with the asynchronous units' share too */
    Cycle l1_free;         /* its accesses keep their order, while shared memory's may pass them */
    Cycle tags_free;       /* L1's tag banks */
    uint64_t tag_cycles;   /* for which they were busy */
    uint64_t busy_cycles;  /* for which the warps have held the pipe */
    uint64_t replayed_until; /* `busy_cycles` after the latest load that had to wait */
    Cycle credits_at;        /* when the link takes more requests to L2; NEVER if unknown */
    Cycle result_cycles, release_latency, shared_latency; /* the keys of those names */
    QueueTimes shared_queue;
    LsuQueue queues[MOST_SCHEDULERS];
} Lsu;

/* When the pipe starts on an instruction, the earlier time that it was charged for, and when it
 * serves the last wavefront. */
typedef struct {
    Cycle start, charged, last;
} PipeTime;

void lsu_init(Lsu *lsu, const Arch *arch, Scheduler *schedulers);

/* Opens or closes the schedulers' gates, as `credits_at` says. */
void lsu_set_global_gates(Lsu *lsu, Cycle now);

/* Holds back global accesses while it is not known when the link will have credits for them. */
static inline void lsu_follow_credits(Lsu *lsu, const Port *port, Cycle now)
{
    const Cycle before = lsu->credits_at;
    lsu->credits_at = port_credits_at(port);
    if (G_UNLIKELY(later(before, lsu->credits_at) == NEVER))
        lsu_set_global_gates(lsu, now);
}

/* L1 takes nothing more until then. */
static inline void lsu_hold_pipe(Lsu *lsu, Cycle until)
{
    lsu->pipe_free[lsu->l1_pipe] = later(lsu->pipe_free[lsu->l1_pipe], until);
    lsu->tags_free = later(lsu->tags_free, until);
}

/* What the link cannot take yet backs up into the pipe, and holds up shared memory too. */
static inline void lsu_back_up(Lsu *lsu, const Port *port, Cycle now)
{
    const Cycle buffer = lsu->arch->link_buffer, sent = port->out_free / TICKS_PER_CYCLE;
    lsu_hold_pipe(lsu, later(sent, buffer) - buffer);
    lsu_follow_credits(lsu, port, now);
}

/* An access that the link has no credits for waits in the pipe, with all that follows it. */
static inline void lsu_await_credits(Lsu *lsu)
{
    if (lsu->credits_at != NEVER)
        lsu_hold_pipe(lsu, lsu->credits_at);
}

/* From the pipe's start on an access to the use of its result, if it misses no cache. */
static inline unsigned lsu_hit_latency(const Arch *arch, Route route)
{
    switch (route) {
    case ROUTE_SHARED:
    case ROUTE_RETRIED:
        return arch->shared_latency;
    case ROUTE_REMOTE:
        return arch->barrier_remote_latency;
    case ROUTE_CONSTANT:
        return arch->constant_latency;
    default:
        return arch->l1_latency;
    }
}

/* For which the compare-and-swap loop of a ROUTE_RETRIED access holds its warp. */
static inline Cycle lsu_retry_cycles(const Arch *arch, AccessWord word)
{
    return (Cycle)word.lines * arch->shared_retry_cycles;
}

/* What shared memory takes to move bytes that have no bank conflicts. */
static inline double shared_memory_cycles(const Arch *arch, double bytes)
{
    return bytes / (double)(arch->shared_banks * arch->shared_bank_width);
}

/* `tags` is 0 for what does not go to L1, whose data is not touched until all lines are looked up.
 */
ALWAYS_INLINE PipeTime lsu_enter(Lsu *restrict lsu, WarpSlot *restrict warp,
                                 const IssueGroup *restrict group, Cycle cycles, unsigned tags,
                                 Cycle now)
{
    Scheduler *restrict scheduler = warp->scheduler;
    LsuQueue *restrict queue = scheduler->lsu_queue;
    const Cycle sent = take_turn(
        &queue->operands_free, later(now, queue_oldest(&lsu->shared_queue)), group->operand_cycles);
    set_scoreboard(warp, group->read_scoreboard, queue->operands_free + lsu->release_latency);
    const uint32_t opens = (uint32_t)later(queue_add(&queue->entries, sent), now);
    scheduler->gates[GATE_SHARED] = opens;
    scheduler->gates[GATE_GLOBAL] = opens + lsu->global_delay;

    /* The pipe serves the other queues while this one's operands are on their way. */
    Cycle charged = take_turn(&lsu->pipe_free[tags ? lsu->l1_pipe : 0], now, cycles);
    if (tags)
        charged = later(later(charged, take_turn(&lsu->tags_free, now, tags)),
                        take_turn(&lsu->l1_free, now, cycles + group->store_cycles));
    take_turn(&lsu->banks_free, now, cycles);
    lsu->busy_cycles += cycles;
    lsu->tag_cycles += tags;
    const Cycle lookup = tags - (tags != 0);
    const Cycle start = later(later(charged, sent) + lookup, warp->served);
    queue_add(&lsu->shared_queue, start - lookup);
    const Cycle last = start + (cycles - 1) * lsu->result_cycles;
    warp->served = last + 1;
    return (PipeTime){start, charged, last};
}

/* A load that waits for lines goes down the pipe twice. The first time costs a turn, unless it
 * follows another such load, whose second time fills it. The second time its lines are read in the
 * batches that the tag banks looked up, and so take `more` wavefronts than its `cycles` as hits. */
static inline void lsu_replay(Lsu *lsu, unsigned cycles, unsigned more)
{
    const bool filled = lsu->busy_cycles - cycles == lsu->replayed_until;
    lsu->pipe_free[lsu->l1_pipe] += more + (filled ? 0 : lsu->arch->l1_miss_cycles);
    lsu->l1_free += more;
    lsu->replayed_until = lsu->busy_cycles += more;
}

/* Requests leave the tag banks one a cycle, and hold those up once their queue is full. */
static inline void lsu_pass_on(Lsu *lsu, unsigned requests, unsigned tags)
{
    const unsigned room = tags + lsu->arch->l1_request_queue, more = MAX(requests, room) - room;
    lsu->tags_free += more;
    lsu->tag_cycles += more;
}

/* When the last of the result is in its registers, less the latency of one word. */
ALWAYS_INLINE Cycle lsu_return_result(const WarpSlot *warp, const IssueGroup *group, PipeTime turn)
{
    const Cycle first =
        take_turn(&warp->scheduler->lsu_queue->results_free, turn.charged, group->result_cycles);
    return later(later(first, turn.start) + group->last_word, turn.last);
}

/* An instruction whose result is sure to come `latency` after the pipe is through with it. */
ALWAYS_INLINE void lsu_pass(Lsu *lsu, WarpSlot *warp, const IssueGroup *group, unsigned cycles,
                            Cycle latency, Cycle now)
{
    const PipeTime turn = lsu_enter(lsu, warp, group, cycles, 0, now);
    set_scoreboard(warp, group->scoreboard, lsu_return_result(warp, group, turn) + latency);
}

/* Gives shared memory to an asynchronous unit; returns when that is through. */
static inline Cycle lsu_lend_banks(Lsu *lsu, Cycle cycles, Cycle now)
{
    return take_turn(&lsu->banks_free, now, cycles) + cycles;
}
