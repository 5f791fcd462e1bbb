/* The register file against the H200's cycles for FMAs whose sources lie in chosen banks. */
#include "sim/program/groups.h"
#include "tests/sim/timed.h"

enum { PASSES = 4, INSTRUCTIONS = 4 * PASSES };

/* For each FMA, the banks of its three sources; '-' is none. Returns the last pass's cycles. */
static unsigned cycles_of(const char *banks)
{
    g_autoptr(Arch) arch = arch_load("h100", SETTINGS("issue.batch=64"), NULL);
    g_auto(GStrv) fmas = g_strsplit(banks, " ", -1);
    const unsigned count = g_strv_length(fmas);
    Operand sources[INSTRUCTIONS][3] = {0};
    g_autoptr(GArray) insts = g_array_new(false, false, sizeof(Inst));
    const Code code = {.insts = insts, .is_machine_code = true, .vector_slots = 255};
    for (unsigned pc = 0; pc < PASSES * count; pc++) {
        for (unsigned i = 0; i < 3; i++) {
            const char bank = fmas[pc % count][i];
            if (bank != '-')
                sources[pc][i] = (Operand){
                    .kind = OPERAND_REGISTER, .index = 6 * pc + 2 * i + (bank - '0'), .slots = 1};
        }
        const Inst fma = {
            .op = OP_MAD,
            .type = TYPE_F32,
            .unit = UNIT_FP32,
            .address = 16 * pc,
            .src = sources[pc],
            .src_count = 3,
            .control = {.write_scoreboard = NO_SCOREBOARD, .read_scoreboard = NO_SCOREBOARD}};
        g_array_append_val(insts, fma);
    }
    uint8_t slots[INSTRUCTIONS];
    Grouper grouper;
    grouper_init(&grouper, arch, &code, slots);
    unsigned cycles = 0;
    for (uint32_t pc = 0; pc < insts->len; pc++) {
        grouper_add(&grouper, pc);
        cycles += pc < (PASSES - 1) * count ? 0 : slots[pc];
    }
    g_array_unref(grouper.groups);
    return cycles;
}

Test(sim_registers, a_bank_gives_one_register_a_cycle)
{
    cr_expect_eq(cycles_of("01- 01-"), 2);
    cr_expect_eq(cycles_of("010 101"), 3);
    cr_expect_eq(cycles_of("000 000"), 6);
}

Test(sim_registers, a_collector_is_read_into_only_when_the_instruction_before_has_left_it)
{
    cr_expect_eq(cycles_of("00- --- 11- ---"), 4);
    cr_expect_eq(cycles_of("-00 --- 11- 110"), 5);
    cr_expect_eq(cycles_of("1-1 101 0-- 0-0"), 5);
    cr_expect_eq(cycles_of("1-1 1-1 000 000"), 7);
}
