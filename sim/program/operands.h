/* What reading an instruction's sources takes of the register file. A bank gives one register a
 * cycle, into the collector for that bank and the source's position. The collectors are also the
 * reuse cache, which spares reading the registers that the compiler has flagged. */
#pragma once

#include "arch/arch.h"
#include "isa/code.h"

/* Timing follows the even banks and the odd ones, each side as slow as its busiest bank. */
enum { BANK_SIDES = 2, REUSE_POSITIONS = 4, SIDE_COLLECTORS = 3 };

typedef struct {
    unsigned cycles[BANK_SIDES];
    unsigned collectors, refilled; /* masks: those that it uses, and those that it reads into */
    unsigned tail;                 /* more cycles that only other pipes lose, to its result */
    bool late;                     /* it reads after its turn, and so in another instruction's */
} BankReads;

static inline unsigned collectors_on(unsigned collectors, unsigned side)
{
    return 0x32212110U >> 4 * (collectors >> SIDE_COLLECTORS * side & 7) & 3;
}

/* A register and 1, or 0, for each position among the sources and each side. */
typedef struct {
    uint32_t held[REUSE_POSITIONS][BANK_SIDES];
} ReuseCache;

/* The reads of the instruction at `pc`, which finds `cache` and updates it. */
BankReads bank_reads(const Arch *arch, const Code *code, uint32_t pc, ReuseCache *cache);

/* 32-bit words in the vector registers that the instruction reads, and that it writes. */
unsigned operand_words(const Code *code, uint32_t pc);
unsigned result_words(const Code *code, uint32_t pc);
