/* Seeded properties of the containers under the timing model. */
#include <criterion/criterion.h>

#include "config.h"
#include "sim/common/queues.h"
#include "sim/memory/cache.h"
#include "sim/sm/issue.h"
#include "sim/sm/pick.h"

Test(sim_cache, holds_exactly_its_size_of_consecutive_lines)
{
    static const uint32_t sizes[] = {1, 7, 16, 224, 1792, 2048};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Cache cache;
        cache_init(&cache, sizes[i]);
        unsigned hits = 0;
        for (uint32_t line = 0; line < 2 * sizes[i]; line++)
            hits += cache_use(&cache, line % sizes[i]).hit;
        cr_expect_eq(hits, sizes[i]);
        cr_expect_not(cache_use(&cache, sizes[i]).evicted == CACHE_ABSENT, "it was full");
        cache_destroy(&cache);
    }
}

Test(sim_cache, one_set_replaces_the_least_recently_used)
{
    enum { WAYS = 13 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GQueue) model = g_queue_new();
    Cache cache;
    cache_init(&cache, WAYS);
    for (unsigned i = 0; i < 5000; i++) {
        const uint32_t line = g_rand_int_range(random, 1, 2 * WAYS);
        const CacheUse use = cache_use(&cache, line);
        cr_assert_eq(use.hit, g_queue_remove(model, GUINT_TO_POINTER(line)));
        g_queue_push_head(model, GUINT_TO_POINTER(line));
        if (model->length > WAYS)
            cr_assert_eq(use.evicted, GPOINTER_TO_UINT(g_queue_pop_tail(model)));
    }
    cache_destroy(&cache);
}

Test(sim_hash, divides_exactly_and_spreads_evenly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned i = 0; i < 2000; i++) {
        const uint32_t by = g_rand_int_range(random, 1, 65),
                       x = i ? g_rand_int(random) : UINT32_MAX;
        const Divisor divisor = divisor_of(by);
        cr_assert_eq(divide(x, divisor), x / by);
        cr_assert_eq(divide(x / by * by, divisor), x / by);
        uint64_t seen = 0;
        for (uint32_t j = 0; j < by; j++)
            seen |= (uint64_t)1 << spread(i * by + j, divisor);
        cr_assert_eq((uint32_t)__builtin_popcountll(seen), by);
    }
}

Test(sim_queues, a_ring_keeps_serials_as_it_grows_and_wraps)
{
    Ring ring = {.head = UINT32_MAX - 40, .tail = UINT32_MAX - 40};
    for (unsigned i = 0; i < 300; i++) {
        const uint32_t serial = ring.tail;
        *ring_push(&ring, uint32_t) = serial;
        ring.head += i % 3 == 0;
    }
    cr_assert_eq(ring_length(&ring), 200);
    for (uint32_t serial = ring.head; ring_holds(&ring, serial); serial++)
        cr_assert_eq(*ring_at(&ring, uint32_t, serial), serial);
    g_free(ring.items);
}

Test(sim_queues, an_agenda_gives_events_in_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    Agenda agenda = {0};
    for (unsigned i = 0; i < 512; i++)
        agenda_add(&agenda, g_rand_int_range(random, 0, 100), i);
    Event last = agenda_take(&agenda);
    while (agenda.count) {
        const Event event = agenda_take(&agenda);
        cr_assert(event.time > last.time || (event.time == last.time && event.what > last.what));
        last = event;
    }
    g_free(agenda.events);
}

Test(sim_queues, arrivals_come_by_time_and_then_in_order_across_the_32_bit_wrap)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    Arrivals arrivals = {0};
    ArrivalSorter sorter = {0};
    Agenda expected = {0};
    uint32_t serial = 0;
    for (Cycle now = UINT32_MAX - 20000ULL; now < UINT32_MAX + 20000ULL;) {
        for (int i = g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 0, 8)); i--;) {
            const Cycle time = now + g_rand_int_range(random, 0, serial % 2 ? 900 : 5000);
            arrivals_add(&arrivals, time, serial);
            agenda_add(&expected, time, serial++);
        }
        now += g_rand_int_range(random, 1, 600);
        arrivals_take(&arrivals, now, &sorter);
        for (uint32_t i = 0; i < sorter.due.count; i++)
            cr_assert_eq(sorter.due.items[i].serial, agenda_take(&expected).what);
        cr_assert_geq(arrivals_next(&arrivals), now);
        cr_assert_eq(arrivals_next(&arrivals), agenda_next(&expected, NEVER));
    }
    arrivals_destroy(&arrivals);
    g_free(expected.events);
    arrival_sorter_destroy(&sorter);
}

static void pick_fastest(Scheduler *scheduler)
{
#ifdef WITH_AVX
    if (usable_vector_path(VECTORS_AVX2) == VECTORS_AVX2)
        return pick_avx2(scheduler);
#endif
    pick_portable(scheduler);
}

Test(sim_scheduler, prefers_time_then_rank_then_the_next_in_turn)
{
    Scheduler scheduler;
    scheduler_init(&scheduler, 16, 8);
    scheduler.free = 100;
    pick_fastest(&scheduler);
    cr_expect_eq(choice_time(scheduler.next), NEVER);

    scheduler.gates[GATE_SFU] = 120;
    slot_offer(&scheduler, 0, 50, gate_selector(GATE_SFU), rank_priority(0));
    slot_offer(&scheduler, 1, 110, gate_selector(GATE_NONE), rank_priority(5));
    pick_fastest(&scheduler);
    cr_expect(choice_warp(scheduler.next) == 16 + 1 && choice_time(scheduler.next) == 110);
    slot_offer(&scheduler, 2, 10, gate_selector(GATE_NONE), rank_priority(4));
    slot_offer(&scheduler, 3, 99, gate_selector(GATE_NONE), rank_priority(3));
    slot_offer(&scheduler, 4, 98, gate_selector(GATE_NONE), rank_priority(3));
    pick_fastest(&scheduler);
    cr_expect(choice_warp(scheduler.next) == 16 + 4 && choice_time(scheduler.next) == 100);
}

Test(sim_scheduler, vector_and_portable_choices_agree_across_the_32_bit_wrap)
{
    static const int soonest[] = {-20, SHORT_WAIT - 5, 5000, LONGEST_WAIT - 5};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (unsigned i = 0; i < 3000; i++) {
        Scheduler a;
        scheduler_init(&a, 0, g_rand_int_range(random, 1, USUAL_SLOTS + 1));
        a.free = UINT32_MAX - 1500ULL + i;
        a.last_slot = g_rand_int_range(random, 0, (int)a.slot_count);
        for (unsigned gate = 0; gate < GATE_COUNT; gate++)
            a.gates[gate] = a.free + g_rand_int_range(random, -20, 20);
        for (unsigned slot = 0; slot < a.slot_count; slot++)
            slot_offer(&a, slot, a.free + soonest[i % 4] + g_rand_int_range(random, 0, 40),
                       gate_selector(g_rand_int_range(random, 0, GATE_COUNT)),
                       g_rand_boolean(random) ? CANNOT_ISSUE
                                              : rank_priority(g_rand_int_range(random, 0, 3)));
        Scheduler b = a;
        pick_fastest(&a);
        scheduler_pick(&b);
        cr_assert_eq(a.next, b.next);
    }
}
