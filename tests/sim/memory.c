/* L2 and HBM alone, with round numbers and no spread of latencies. */
#include "sim/memory/cache.h"
#include "sim/memory/l2.h"
#include "sim/memory/mapping.h"
#include "sim/memory/timetable.h"
#include "tests/sim/timed.h"

enum { NEAR = 200, FAR = 150, DRAM = 300, APART = 10000 };

typedef struct {
    Arch *arch;
    Topology *topology;
    L2 *l2;
    Tally *tally;
    Cycle now;
} Rig;

static Rig rig_new(const char *setting, const char *another)
{
    /* A sector takes one cycle of a channel. */
    Rig rig = {.arch = arch_load(
                   "h100",
                   SETTINGS("sm.clock=1GHz", "l2.clock=1GHz", "l1.latency=30", "l2.latency=230",
                            "l2.far_latency=150", "l2.spread=0", "link.spread=0", "l2.size=1MiB",
                            "dram.latency=300", "dram.refresh_time=0s", "dram.channels=2",
                            "dram.bandwidth=64GB/s", "dram.efficiency=1", "dram.batch_time=0s",
                            "dram.row_time=0s", "l2.write_width=32", "link.group_requests=4096",
                            "link.merge_window=0", "link.sector_latency=0", setting, another),
                   NULL),
               .topology = g_new(Topology, 1),
               .tally = g_new0(Tally, 1)};
    cr_assert_not_null(rig.arch);
    topology_init(rig.topology, rig.arch);
    rig.l2 = l2_new(rig.arch, rig.topology);
    l2_start(rig.l2, rig.arch->sm_clock, rig.tally);
    return rig;
}

static void rig_clear(Rig *rig)
{
    l2_free(rig->l2);
    topology_destroy(rig->topology);
    g_free(rig->topology);
    arch_free(rig->arch);
    g_free(rig->tally);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

/* The first line whose home is SM 0's partition, or is not. */
static uint32_t line_at(const Rig *rig, bool near)
{
    const Mapping mapping = mapping_of(rig->arch);
    uint32_t line = 1024;
    while ((home_of(&mapping, line).home == 0) != near)
        line++;
    return line;
}

static Cycle send_now(Rig *rig, Request request)
{
    request.sent = rig->now;
    l2_locate(rig->l2, &request);
    l2_serve(rig->l2, &request);
    return request.answered - request.sent;
}

static Cycle read_later(Rig *rig, uint32_t line, unsigned sectors)
{
    rig->now += APART;
    return send_now(rig, (Request){.line = line, .kind = REQUEST_READ, .sectors = sectors});
}

static void write_sector(Rig *rig, uint32_t line, uint8_t bytes)
{
    rig->now += 10;
    send_now(rig, (Request){.line = line, .kind = REQUEST_WRITE, .sectors = 1, .bytes = {bytes}});
}

Test(sim_l2, a_miss_fetches_a_pair_of_sectors_and_then_hits)
{
    g_auto(Rig) rig = rig_new(NULL, NULL);
    const uint32_t line = line_at(&rig, true);
    cr_expect_eq(read_later(&rig, line, 1), NEAR + DRAM + 2);
    cr_expect_eq(read_later(&rig, line, 2), NEAR);
    cr_expect_eq(read_later(&rig, line, 4), NEAR + DRAM + 2);
    cr_expect_eq(rig.tally->counters.dram_read_bytes, 128);
    cr_expect_eq(rig.tally->counters.l2_hit_sectors, 1);
}

Test(sim_l2, further_sectors_come_later_from_memory_and_from_a_slice)
{
    g_auto(Rig) rig = rig_new("link.sector_latency=5", NULL);
    const uint32_t line = line_at(&rig, true);
    cr_expect_eq(read_later(&rig, line, ALL_SECTORS), NEAR + DRAM + 4 + 2 * 3 * 5);
    cr_expect_eq(read_later(&rig, line, ALL_SECTORS), NEAR + 3 * 5);
    cr_expect_eq(read_later(&rig, line, 1), NEAR);
}

Test(sim_l2, a_far_line_is_far_only_once)
{
    g_auto(Rig) rig = rig_new(NULL, NULL);
    const uint32_t line = line_at(&rig, false);
    cr_expect_eq(read_later(&rig, line, 1), NEAR + FAR + DRAM + 2);
    cr_expect_eq(read_later(&rig, line, 2), NEAR, "the pair came too");
    cr_expect_eq(read_later(&rig, line, 3), NEAR);
    cr_expect_eq(rig.tally->counters.l2_fabric_sectors, 2);
}

Test(sim_l2, a_read_of_what_is_on_its_way_waits_for_it)
{
    g_auto(Rig) rig = rig_new(NULL, NULL);
    const uint32_t line = line_at(&rig, true);
    const Cycle first = read_later(&rig, line, 1);
    rig.now += 100;
    cr_expect_eq(send_now(&rig, (Request){.line = line, .sectors = 1, .sm = 1}), first - 100);
    cr_expect_eq(rig.tally->counters.dram_read_bytes, 64);
}

Test(sim_l2, a_slice_reads_its_width_in_a_cycle_unless_a_group_s_reads_merge)
{
    for (unsigned merges = 0; merges < 2; merges++) {
        g_auto(Rig) rig = rig_new("link.merge_reads=10", merges ? "link.merge_window=50" : NULL);
        Request request = {.line = line_at(&rig, true), .sectors = ALL_SECTORS};
        read_later(&rig, request.line, ALL_SECTORS);
        rig.now += APART;
        for (unsigned i = 0; i < 10; i++, request.sm++)
            cr_expect_eq(send_now(&rig, request), NEAR + (merges ? 0 : 2 * i));
    }
}

Test(sim_l2, only_so_many_reads_share_a_transfer)
{
    g_auto(Rig) rig = rig_new("link.merge_reads=4", "link.merge_window=50");
    Request request = {.line = line_at(&rig, true), .sectors = ALL_SECTORS};
    read_later(&rig, request.line, ALL_SECTORS);
    rig.now += APART;
    for (unsigned i = 0; i < 10; i++, request.sm++)
        cr_expect_eq(send_now(&rig, request), NEAR + 2 * (i / 4));
    request.sm--;
    cr_expect_eq(send_now(&rig, request), NEAR + 2 * 3, "an SM does not share with itself");
}

Test(sim_l2, reads_that_share_a_transfer_still_take_turns_to_leave_their_group)
{
    g_auto(Rig) rig = rig_new("link.group_requests=0.125", "link.merge_window=50");
    Request request = {.line = line_at(&rig, true), .sectors = ALL_SECTORS};
    read_later(&rig, request.line, ALL_SECTORS);
    rig.now += APART;
    for (unsigned i = 0; i < 4; i++, request.sm++)
        cr_expect_eq(send_now(&rig, request), NEAR + 8 * i);
}

Test(sim_dram, a_row_that_is_read_in_part_wastes_the_bus)
{
    enum { LINES = 2048, ROW_TIME = 8, ROW_SECTORS = 32 };
    g_auto(Rig) rig = rig_new("l2.partitions=1", "dram.row_time=8ns");
    Cycle last = 0;
    for (uint32_t i = 0; i < LINES; i++)
        last = later(last, send_now(&rig, (Request){.line = 101 * i, .sectors = ALL_SECTORS}));
    const double each = ROW_TIME + LINE_SECTORS * (1 - (double)ROW_TIME / ROW_SECTORS);
    cr_expect_float_eq(last, NEAR + DRAM + LINES / 2.0 * each, LINES / 4.0);
}

Test(sim_l2, whole_sectors_are_written_back_without_a_fetch_and_partial_ones_with)
{
    enum { LINES = 32768 }; /* four times L2 */
    for (uint8_t bytes = 16; bytes <= 32; bytes += 16) {
        g_auto(Rig) rig = rig_new(NULL, NULL);
        for (uint32_t line = 0; line < LINES; line++)
            write_sector(&rig, line, bytes);
        const Counters *counters = &rig.tally->counters;
        cr_expect_geq(counters->dram_write_bytes, LINES * 3 / 4 * SECTOR_BYTES);
        cr_expect_lt(counters->dram_write_bytes, LINES * SECTOR_BYTES, "the last stay dirty");
        cr_expect_eq(counters->dram_read_bytes, bytes == 32 ? 0 : counters->dram_write_bytes);
    }
}

Test(sim_l2, two_halves_make_a_sector_that_needs_no_fetch)
{
    g_auto(Rig) rig = rig_new(NULL, NULL);
    const uint32_t line = line_at(&rig, true);
    write_sector(&rig, line, 16);
    write_sector(&rig, line, 16);
    cr_expect_eq(read_later(&rig, line, 1), NEAR);
}

Test(sim_l2, the_last_level_cache_keeps_what_l2_has_lost)
{
    g_auto(Rig) rig = rig_new("llc.size=16MiB", "llc.latency=90");
    const uint32_t line = line_at(&rig, true);
    cr_expect_eq(read_later(&rig, line, 1), NEAR + 90 + DRAM + 2);
    for (uint32_t other = 4096; other < 32768; other++)
        read_later(&rig, other, 1);
    cr_expect_eq(read_later(&rig, line, 1), NEAR + 90);
}

Test(sim_dram, a_burst_of_misses_drains_at_the_bandwidth)
{
    enum { LINES = 2048 };
    g_auto(Rig) rig = rig_new("l2.partitions=1", NULL);
    Cycle last = 0;
    for (uint32_t line = 0; line < LINES; line++)
        last = later(last, send_now(&rig, (Request){.line = line, .sectors = ALL_SECTORS}));
    cr_expect_eq(last, NEAR + DRAM + LINES * LINE_BYTES / 64);
}

Test(sim_dram, batches_lengthen_the_waits_of_a_busy_channel_but_keep_its_bandwidth)
{
    enum { LINES = 4096 };
    double waited[2] = {0};
    Cycle drained[2] = {0};
    for (unsigned batches = 0; batches < 2; batches++) {
        const char *setting = batches ? "dram.batch_time=40ns" : NULL;
        g_auto(Rig) paced = rig_new("l2.partitions=1", setting);
        g_auto(Rig) flooded = rig_new("l2.partitions=1", setting);
        for (uint32_t line = 0; line < LINES; line++, paced.now += 3) {
            const Request request = {.line = line, .sectors = ALL_SECTORS};
            waited[batches] += (double)(send_now(&paced, request) - NEAR - DRAM) / LINES;
            drained[batches] = later(drained[batches], send_now(&flooded, request));
        }
    }
    cr_expect_gt(waited[1], waited[0] + 10);
    cr_expect_float_eq((double)drained[1], (double)drained[0], 100);
}

Test(sim_dram, a_stream_of_writes_never_turns_the_bus)
{
    Cycle last[2] = {0};
    for (unsigned slow = 0; slow < 2; slow++) {
        g_auto(Rig) rig = rig_new(slow ? "dram.turnaround=500ns" : "dram.turnaround=0s", NULL);
        for (uint32_t line = 0; line < 32768; line++) {
            const Request request = {
                .line = line, .kind = REQUEST_WRITE, .sectors = 1, .bytes = {SECTOR_BYTES}};
            last[slow] = later(last[slow], send_now(&rig, request));
        }
    }
    cr_expect_gt(last[0], 10000);
    cr_expect_eq(last[1], last[0]);
}

Test(sim_l2, only_a_share_of_the_lines_stays_dirty)
{
    enum { HELD = 8192, LINES = HELD / 2 };
    g_auto(Rig) rig = rig_new("l2.partitions=1", "l2.dirty_lines=0.125");
    for (uint32_t line = 1; line <= LINES; line++)
        write_sector(&rig, line, SECTOR_BYTES);
    cr_expect_eq(rig.tally->counters.dram_write_bytes, (LINES - HELD / 8) * SECTOR_BYTES);
    rig.now += APART;
    cr_expect_eq(read_later(&rig, 1, 1), NEAR, "it was cleaned, not evicted");
}

Test(sim_l2, private_partitions_are_written_back_at_the_end_which_drops_other_copies)
{
    enum { LINE = 1024, OTHER_SM = 16 };
    g_auto(Rig) rig = rig_new("l2.private=true", NULL);
    const Request read = {.line = LINE, .kind = REQUEST_READ, .sectors = 1, .sm = OTHER_SM};
    send_now(&rig, read);
    rig.now += APART;
    write_sector(&rig, LINE, SECTOR_BYTES);
    cr_expect_eq(send_now(&rig, read), NEAR, "the old copy serves until the launch ends");
    cr_expect_eq(rig.tally->counters.dram_write_bytes, 0);
    rig.now = l2_finish(rig.l2, rig.now + APART) + APART;
    cr_expect_eq(rig.tally->counters.dram_write_bytes, SECTOR_BYTES);
    cr_expect_geq(send_now(&rig, read), NEAR + DRAM);
    cr_expect_eq(read_later(&rig, LINE, 1), NEAR, "the writer keeps its copy");
}

/* Every other line, for a little over half of L2. */
Test(sim_l2, a_stride_leaves_sets_unused_if_its_bits_are_not_hashed)
{
    enum { HELD = 8192, LINES = HELD / 2 + HELD / 8 };
    for (unsigned hashed = 0; hashed < 2; hashed++) {
        g_auto(Rig) rig = rig_new("l2.partitions=1", hashed ? NULL : "l2.unhashed=256B");
        unsigned hits = 0;
        for (uint32_t i = 0; i < 2 * LINES; i++)
            hits += read_later(&rig, 2 * (i % LINES), 1) == NEAR;
        cr_expect(hashed ? hits > 0.9 * LINES : hits == 0, "%u hits", hits);
    }
}

Test(sim_l2, a_read_takes_the_fabric_only_when_memory_has_answered)
{
    /* One link, which takes 16 cycles for a sector. */
    g_auto(Rig) rig = rig_new("l2.fabric_bandwidth=2GB/s", "l2.fabric_slices=1024");
    const uint32_t far = line_at(&rig, false), near = line_at(&rig, true);
    for (uint32_t line = far; line < far + 4; line++)
        send_now(&rig, (Request){.line = line, .sectors = ALL_SECTORS});
    const Request write = {.line = near,
                           .kind = REQUEST_WRITE,
                           .sectors = 1,
                           .bytes = {SECTOR_BYTES},
                           .sm = rig.arch->sm_count - 1};
    rig.now = FAR / 2; /* the slices are through with the reads */
    cr_expect_eq(send_now(&rig, write), NEAR);
    cr_expect_eq(rig.tally->counters.l2_fabric_sectors, 17, "the write crossed too");
    rig.now = DRAM + FAR / 2;
    cr_expect_gt(send_now(&rig, write), NEAR + 150);
}

Test(sim_timetable, turns_booked_ahead_leave_the_time_before_them_free)
{
    const Tick ahead = (Tick)100 * PERIOD_TICKS, cost = PERIOD_TICKS / 4;
    g_autofree Timetable *table = g_new0(Timetable, 1);
    for (unsigned i = 0; i < 40; i++)
        cr_expect_eq(timetable_book(table, ahead, cost), ahead + i * cost);
    for (unsigned i = 0; i < 400; i++)
        cr_expect_eq(timetable_book(table, 0, cost), i * cost);
    cr_expect_eq(timetable_book(table, 0, 9 * cost), ahead + 40 * cost);
    cr_expect_eq(timetable_book(table, 0, cost), ahead + 49 * cost);
    const Tick next_lap = (Tick)TIMETABLE_PERIODS * PERIOD_TICKS;
    cr_expect_eq(timetable_book(table, next_lap, cost), next_lap);
}

Test(sim_cache, only_random_replacement_keeps_part_of_a_loop_that_is_too_long)
{
    enum { LINES = 1024, LOOP = LINES * 9 / 8 };
    for (Replacement policy = REPLACE_LRU; policy <= REPLACE_RANDOM; policy++) {
        Cache cache;
        cache_init_ways(&cache, LINES, CACHE_WAYS, policy);
        unsigned hits = 0;
        for (uint32_t i = 0; i < 4 * LOOP; i++)
            hits += cache_use(&cache, i % LOOP).hit;
        cr_expect(policy == REPLACE_RANDOM ? hits > LOOP && hits < 3 * LOOP : hits == 0, "%u",
                  hits);
        cache_destroy(&cache);
    }
}

Test(sim_cache, a_hit_saves_a_line_from_lru_but_not_from_fifo)
{
    for (Replacement policy = REPLACE_LRU; policy <= REPLACE_FIFO; policy++) {
        Cache cache;
        cache_init_ways(&cache, 2, 2, policy);
        cache_use(&cache, 1);
        cache_use(&cache, 2);
        cache_use(&cache, 1);
        cr_expect_eq(cache_use(&cache, 3).evicted, policy == REPLACE_LRU ? 2 : 1);
        cache_destroy(&cache);
    }
}

Test(sim_l2, a_slice_takes_a_sector_or_a_mask_from_the_sms_in_a_cycle)
{
    for (uint8_t bytes = 16; bytes <= 32; bytes += 16) {
        g_auto(Rig) rig = rig_new(NULL, NULL);
        const Request request = {.line = line_at(&rig, true),
                                 .kind = REQUEST_WRITE,
                                 .sectors = ALL_SECTORS,
                                 .bytes = {bytes, bytes, bytes, bytes}};
        for (unsigned i = 0; i < 10; i++)
            cr_expect_eq(send_now(&rig, request), NEAR + (bytes == 32 ? 4 : 5) * i);
    }
}

Test(sim_l2, a_loop_that_fits_only_once_keeps_its_far_lines_near)
{
    enum { LINES = 8192 * 3 / 8, LAPS = 4 }; /* three quarters of a partition */
    uint64_t refetched[2];
    for (unsigned aged = 0; aged < 2; aged++) {
        g_auto(Rig) rig = rig_new(aged ? "l2.far_age=0.5" : "l2.far_age=0", NULL);
        for (uint32_t i = 0; i < LAPS * 2 * LINES; i++, rig.now += 10) {
            const uint32_t line = i % (2 * LINES), sm = line / 128 % 2 * (rig.arch->sm_count - 1);
            send_now(&rig, (Request){.line = line, .sectors = 1, .sm = sm});
        }
        refetched[aged] = rig.tally->counters.dram_read_bytes - 2 * LINES * rig.arch->l2_fetch;
    }
    cr_expect_lt(refetched[1], refetched[0] / 2);
}

Test(sim_l2, partial_writes_to_a_line_being_fetched_stall_a_slice_that_has_no_room_for_them)
{
    for (unsigned bytes = 4; bytes <= SECTOR_BYTES; bytes *= 8) {
        g_auto(Rig) rig = rig_new("l2.waiting_writes=3", NULL);
        const uint32_t line = line_at(&rig, true);
        const Cycle fetched = read_later(&rig, line, 1);
        const Request write = {.line = line, .kind = REQUEST_WRITE, .sectors = 1, .bytes = {bytes}};
        for (unsigned i = 0; i < 3; i++)
            cr_expect_lt(send_now(&rig, write), NEAR + 10);
        const Cycle fourth = send_now(&rig, write);
        cr_expect(bytes < SECTOR_BYTES ? fourth == fetched : fourth < NEAR + 10, "%lu", fourth);
    }
}

Test(sim_l2, completing_a_sector_writes_back_that_sector_alone)
{
    g_auto(Rig) rig = rig_new("l2.partitions=1", "l2.partial_lines=0.001");
    for (uint32_t line = 1; line <= 8 + 5; line++, rig.now += 10)
        send_now(&rig,
                 (Request){.line = line, .kind = REQUEST_WRITE, .sectors = 3, .bytes = {32, 4}});
    cr_expect_eq(rig.tally->counters.dram_read_bytes, 5 * SECTOR_BYTES);
    cr_expect_eq(rig.tally->counters.dram_write_bytes, 5 * SECTOR_BYTES);
}

/* From the first of many equal atomics to the second. */
static Cycle atomic_interval(Request request)
{
    g_auto(Rig) rig = rig_new("l2.atomic_cycles=2", "l2.float_atomic_cycles=5");
    request.line = line_at(&rig, true);
    request.kind = REQUEST_REDUCE;
    read_later(&rig, request.line, ALL_SECTORS);
    rig.now += APART;
    const Cycle first = send_now(&rig, request);
    return send_now(&rig, request) - first;
}

Test(sim_l2, atomics_take_turns_and_floats_wait_for_their_sum)
{
    cr_expect_eq(
        atomic_interval((Request){.sectors = 1, .atomic = {.packets = 8, .words = 8, .turns = 8}}),
        16);
    cr_expect_eq(atomic_interval((Request){.sectors = 1,
                                           .atomic = {.packets = 8, .words = 8, .turns = 8},
                                           .floats = true}),
                 40);
    cr_expect_eq(atomic_interval((Request){.sectors = 15, .atomic = {2, 5, 5, 1}, .floats = true}),
                 10);
    cr_expect_eq(atomic_interval((Request){.sectors = 15, .atomic = {2, 8, 8, 2}}), 10, "the port");
}

Test(sim_l2, what_atomics_change_is_written_back_as_stores_are)
{
    enum { HELD = 8192, LINES = HELD / 2 };
    g_auto(Rig) rig = rig_new("l2.partitions=1", "l2.dirty_lines=0.125");
    for (uint32_t line = 1; line <= LINES; line++, rig.now += 10)
        send_now(&rig, (Request){.line = line,
                                 .kind = REQUEST_REDUCE,
                                 .sectors = 1,
                                 .atomic = {.packets = 1, .words = 1, .turns = 1}});
    cr_expect_eq(rig.tally->counters.dram_write_bytes, (LINES - HELD / 8) * SECTOR_BYTES);
}
