/* The state of a resident warp and of a resident block. */
#pragma once

#include <string.h>

#include "sim/sm/plan.h"
#include "sim/sm/waiters.h"

/* What a warp commits in groups and later waits for. */
typedef enum { COMMIT_CP_ASYNC, COMMIT_WGMMA, COMMIT_BULK, COMMIT_KINDS } CommitKind;

/* After the scoreboards of results come a ring for each kind of commit group, and one for fences.
 */
enum {
    COMMIT_GROUPS = 8,
    FIRST_COMMIT_SCOREBOARD = NO_SCOREBOARD + 1,
    FENCE_SCOREBOARD = FIRST_COMMIT_SCOREBOARD + COMMIT_KINDS * COMMIT_GROUPS,
    WARP_SCOREBOARDS,
};

enum { MOST_CLUSTER_BLOCKS = 16 };

typedef enum {
    WARP_VACANT,
    WARP_OFFERED,  /* its scheduler knows when it is ready */
    WARP_AWAITING, /* a scoreboard whose time is not known yet */
    WARP_BLOCKED,
    WARP_DRAINING, /* it has exited, with answers still to come */
} WarpState;

/* What the executor runs as one: all of a warp slot, or half of a wavefront projected from PTX. */
typedef struct {
    uint32_t next_pc;
    uint8_t index; /* in its block */
    uint8_t stop;
    bool left;
    bool woken; /* before its timing had reached the stop */
} PtxWarp;

/* The newest entry of each ring: see counters.h. */
typedef struct {
    uint8_t vector, lds;
} WaitCounters;

/* What issuing needs comes first, to take few of the host's cache lines. */
struct __attribute__((aligned(HOST_LINE))) WarpSlot {
    const IssueGroup *group; /* the next to issue */
    const uint32_t *cursor;  /* in its packed trace */
    Scheduler *scheduler;
    Cycle free; /* of its previous issue group */
    Cycle ready;
    Cycle served;        /* when the memory pipe is through with its accesses */
    uint64_t unresolved; /* scoreboards that L2's answers have yet to set */
    uint16_t id;         /* among the SM's */
    uint8_t slot, state;
    union {
        struct {
            uint8_t
                reason; /* a Stall in place of the group's own; if 0, nothing else holds the warp */
            bool ordered; /* the issue group is to be executed when it issues */
            bool watched; /* its issues may be recorded */
        };
        uint32_t unusual; /* any of those */
    };

    _Alignas(HOST_LINE) Cycle scoreboards[WARP_SCOREBOARDS];

    _Alignas(HOST_LINE) Chain loads;
    uint16_t open[WARP_SCOREBOARDS];   /* waiters that will set each scoreboard */
    uint8_t open_groups[COMMIT_KINDS]; /* the open one of each ring */
    WaitCounters counters;
    Chain scalar_loads;
    Cycle stored; /* when its writes have left the SM */

    /* What the end of a run, a barrier or the warp's exit needs. */
    _Alignas(HOST_LINE) const uint32_t *end; /* of the cursor's way */
    Cycle not_before;                        /* for the sake of `reason` */
    uint64_t also_waits;                     /* likewise: scoreboards beside the group's */
    Cycle released;                          /* from its latest barrier */
    BlockSlot *block;
    Cycle started;
    PtxWarp ptx_warps[WAVE_WARPS];

    PackedTrace packed;
    uint8_t number; /* in its block */
    uint8_t ptx_warp_count, scheduler_index;
    uint8_t turns_apart; /* issues at which its two PTX warps were at different places */
    uint16_t timeouts;
    uint32_t timeout_serial; /* tells a stale time-out from the current one */
};

/* What a barrier needs comes first. */
struct __attribute__((aligned(HOST_LINE))) BlockSlot {
    Cycle barrier_at;                       /* when the latest arrival reached its barrier */
    uint32_t runnable, waiting, live_warps; /* with blocks_run_ahead: two masks, and a count */
    uint32_t holds;                         /* live warps, and signals still to give */
    Block *block; /* NULL once it has been executed to its end: see hand_back_block */
    Sm *sm;
    Cycle finished;
    uint8_t executing; /* warps that the executor has not brought to their exit */
    uint8_t peer_count, live_peers;
    bool resident;
    Cycle started;
    uint64_t index;                        /* in the grid */
    Cycle mma_done_at;                     /* when its work on tensor memory ends */
    BlockSlot *peers[MOST_CLUSTER_BLOCKS]; /* its cluster, itself too */
    WarpSlot *warps[WARP_LANES];           /* by PTX warp */
};

static inline void set_scoreboard(WarpSlot *warp, unsigned scoreboard, Cycle at)
{
    warp->scoreboards[scoreboard] = later(warp->scoreboards[scoreboard], at);
}

static inline unsigned commit_scoreboard(const WarpSlot *warp, CommitKind kind)
{
    return FIRST_COMMIT_SCOREBOARD + kind * COMMIT_GROUPS + warp->open_groups[kind];
}

/* When all of `scoreboards` are clear, and `earliest` has come. */
static inline Cycle scoreboards_clear_at(const WarpSlot *warp, uint64_t scoreboards, Cycle earliest)
{
    for (; scoreboards; scoreboards &= scoreboards - 1)
        earliest = later(earliest, warp->scoreboards[__builtin_ctzll(scoreboards)]);
    return earliest;
}

/* The word of the warp's next access in its packed trace. */
static inline AccessWord next_access(const WarpSlot *warp)
{
    AccessWord word;
    memcpy(&word, warp->cursor, sizeof word);
    return word;
}

/* Moves on past that access, whose lines follow its word. */
static inline const AccessWord *take_access(WarpSlot *warp)
{
    const AccessWord *word = (const AccessWord *)warp->cursor;
    warp->cursor += 1 + access_tail_words(*word);
    return word;
}

static inline void warp_hold(WarpSlot *warp, Cycle until, Stall reason)
{
    if (until > warp->free && (!warp->reason || until > warp->not_before)) {
        warp->not_before = until;
        warp->reason = reason;
    }
}
