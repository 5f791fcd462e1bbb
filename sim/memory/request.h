/* What an SM asks of L2: some sectors of one line. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "sim/common/clock.h"

enum { LINE_BYTES = 128, SECTOR_BYTES = 32, LINE_SECTORS = 4, ALL_SECTORS = 15 };

typedef enum {
    REQUEST_READ,
    REQUEST_WRITE,
    REQUEST_ATOMIC,
    REQUEST_REDUCE, /* an atomic that returns nothing */
    REQUEST_PREFETCH,
    REQUEST_FENCE,
} RequestKind;

/* Lanes that share an address go in different packets. */
typedef struct {
    uint8_t packets;
    uint8_t words;   /* over the packets, the sectors that each has lanes in */
    uint8_t turns;   /* in the slice: one for each word, but a word of doubles may take two */
    uint8_t headers; /* packets with several lanes, which need a word for the operation */
} AtomicPackets;

/* Two fill a line of the host's cache. */
typedef struct {
    Cycle sent;
    union {
        struct { /* until L2 has served it; l2_locate finds the last three */
            uint16_t sm;
            uint16_t home : 4; /* the partition whose channels hold the line */
            uint16_t slice : 12;
            uint32_t set; /* in every partition */
        };
        Cycle answered; /* from then on: when the answer reaches the SM */
    };
    uint32_t line;   /* address / LINE_BYTES; addresses 512 GiB apart look alike */
    uint32_t waiter; /* in its SM: who asked */
    union {
        uint32_t joiners;            /* a read's: who has hit on it since */
        uint8_t bytes[LINE_SECTORS]; /* a write's, in each sector */
        AtomicPackets atomic;
    };
    uint8_t kind;
    uint8_t sectors; /* a mask */
    union {
        uint8_t held; /* the sectors of an earlier write that this one joins */
        bool floats;  /* of an atomic */
    };
    bool received;
} Request;

/* Whether each packet takes in the whole line. */
static inline bool packets_are_even(AtomicPackets atomic)
{
    return atomic.words == atomic.packets * LINE_SECTORS;
}

static inline unsigned sector_count(unsigned sectors)
{
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[sectors];
}

/* Those of which all bytes are written. */
static inline unsigned whole_sectors(const uint8_t bytes[LINE_SECTORS])
{
    uint32_t all;
    memcpy(&all, bytes, sizeof all);
    return (all / SECTOR_BYTES & 0x01010101U) * 0x10204080U >> 28; /* the product gathers bits */
}

/* Such a write needs a mask of its bytes, which takes as long to send as a sector. */
static inline bool is_partial_write(const Request *request)
{
    return request->sectors & ~whole_sectors(request->bytes);
}

/* A write that joins an earlier one sends only the sectors that it adds, and no mask. */
static inline unsigned sent_sectors(const Request *request)
{
    return request->sectors & ~request->held;
}

static inline bool sends_mask(const Request *request)
{
    return !request->held && is_partial_write(request);
}

/* How many words of a link the request is. */
static inline unsigned request_words(const Request *request)
{
    if (request->kind == REQUEST_ATOMIC || request->kind == REQUEST_REDUCE)
        return request->atomic.words + request->atomic.headers;
    if (request->kind != REQUEST_WRITE)
        return 1;
    return sector_count(sent_sectors(request)) + sends_mask(request);
}

/* The sectors of every aligned `unit` bytes that `sectors` touches. */
static inline unsigned widen_sectors(unsigned sectors, unsigned unit)
{
    if (unit <= SECTOR_BYTES || !sectors)
        return sectors;
    if (unit >= LINE_BYTES)
        return ALL_SECTORS;
    return sectors | (sectors & 5) << 1 | (sectors & 10) >> 1;
}
