// Walks through tries, code tables, rule lists and game trees.
#include "../common.cuh"

// The longest matching prefix in a trie with strides of 16, 4, 4, 4 and 4 bits; an entry that is
// not positive is a next hop.
KERNEL route_prefixes(const unsigned *addresses, const int *root, const int *nodes,
                      unsigned short *hops, int n)
{
    if (THREAD >= n)
        return;
    const unsigned address = addresses[THREAD];
    int entry = root[address >> 16];
    for (int shift = 12; entry > 0 && shift >= 0; shift -= 4)
        entry = nodes[entry * 16 + (address >> shift & 15)];
    hops[THREAD] = entry > 0 ? 0 : -entry;
}

// Decodes Rice-coded residuals and undoes a second-order predictor; a thread takes a frame of
// audio.
KERNEL decode_rice(const unsigned *bits, const unsigned char *parameters, short *samples,
                   int frames, int words, int length)
{
    const int frame = THREAD;
    if (frame >= frames)
        return;
    const unsigned *next = bits + frame * words, *end = next + words;
    const int k = parameters[frame];
    unsigned long long window = 0;
    int held = 0, last = 0, before = 0;
    for (int i = 0; i < length; i++) {
        if (held <= 32) {
            window |= (unsigned long long)(next < end ? *next++ : ~0u) << (32 - held);
            held += 32;
        }
        const int zeros = min(__clzll(window), 15);
        window <<= zeros + 1;
        const unsigned folded = zeros << k | window >> (64 - k);
        window <<= k;
        held -= zeros + 1 + k;
        const short value = (folded >> 1 ^ -(folded & 1)) + 2 * last - before;
        samples[i * frames + frame] = value;
        before = last, last = value;
    }
}

typedef unsigned long long Board;

template <int STEP> static __device__ Board shifted(Board b)
{
    if constexpr (STEP > 0)
        return b << STEP;
    else
        return b >> -STEP;
}

// The discs of `theirs` in an unbroken line from `from`.
template <int STEP> static __device__ Board line(Board from, Board theirs)
{
    if (STEP != 8 && STEP != -8)
        theirs &= 0x7e7e7e7e7e7e7e7e;
    Board run = shifted<STEP>(from) & theirs;
    for (int i = 0; i < 5; i++)
        run |= shifted<STEP>(run) & theirs;
    return run;
}

template <int... STEP> struct Rules {
    static __device__ Board moves(Board mine, Board theirs)
    {
        return (shifted<STEP>(line<STEP>(mine, theirs)) | ...) & ~(mine | theirs);
    }
    static __device__ Board flips(Board move, Board mine, Board theirs)
    {
        return ((shifted<STEP>(line<STEP>(move, theirs)) & mine ? line<STEP>(move, theirs) : 0) |
                ...);
    }
};

// Random games of Reversi on bitboards, played to their end.
KERNEL reversi_playouts(const unsigned *seeds, int *outcomes)
{
    using Reversi = Rules<1, 7, 8, 9, -1, -7, -8, -9>;
    Board mine = 0x810000000, theirs = 0x1008000000;
    unsigned random = seeds[THREAD];
    int side = 1;
    for (int passes = 0; passes < 2; side = -side) {
        Board moves = Reversi::moves(mine, theirs), move = 0, flips = 0;
        passes = moves ? 0 : passes + 1;
        if (moves) {
            random = random * 1664525 + 1013904223;
            for (int skip = __umulhi(random, __popcll(moves)); skip > 0; skip--)
                moves &= moves - 1;
            move = moves & -moves;
            flips = Reversi::flips(move, mine, theirs);
        }
        const Board played = mine | move | flips;
        mine = theirs ^ flips, theirs = played;
    }
    atomicAdd(&outcomes[64 + side * (__popcll(mine) - __popcll(theirs))], 1);
}

// A level of a circuit, simulated on 256 test patterns; two threads take a gate.
KERNEL simulate_gates(const unsigned char *kinds, const int3 *inputs, const uint4 *signals,
                      uint4 *outputs, int *toggles, int gates)
{
    const int gate = THREAD / 2, part = THREAD % 2;
    if (gate >= gates)
        return;
    const int3 from = inputs[gate];
    const uint4 a = signals[from.x * 2 + part];
    uint4 r, b, c;
    switch (kinds[gate]) {
    case 0:
        r = {~a.x, ~a.y, ~a.z, ~a.w};
        break;
    case 1:
    case 2:
        b = signals[from.y * 2 + part];
        r = {~(a.x & b.x), ~(a.y & b.y), ~(a.z & b.z), ~(a.w & b.w)};
        break;
    case 3:
        b = signals[from.y * 2 + part];
        r = {~(a.x | b.x), ~(a.y | b.y), ~(a.z | b.z), ~(a.w | b.w)};
        break;
    case 4:
        b = signals[from.y * 2 + part];
        r = {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
        break;
    default:
        b = signals[from.y * 2 + part], c = signals[from.z * 2 + part];
        r = {b.x ^ (a.x & (b.x ^ c.x)), b.y ^ (a.y & (b.y ^ c.y)), b.z ^ (a.z & (b.z ^ c.z)),
             b.w ^ (a.w & (b.w ^ c.w))};
    }
    outputs[THREAD] = r;
    toggles[THREAD] = __popc(r.x ^ r.y) + __popc(r.y ^ r.z) + __popc(r.z ^ r.w);
}

// One pass of unit propagation in a SAT solver. A variable's value is 0 or 1, or 2 if it is free.
KERNEL propagate_clauses(const int *literals, const unsigned char *sizes,
                         const unsigned char *values, int *reasons, int *conflicts, int clauses,
                         int pitch)
{
    for (int c = THREAD; c < clauses; c += gridDim.x * blockDim.x) {
        int open = 0, unit = 0, i = 0;
        for (; i < sizes[c]; i++) {
            const int literal = literals[c * pitch + i], value = values[literal >> 1];
            if (value == 2)
                open++, unit = literal;
            else if (value != (literal & 1))
                break;
        }
        if (i < sizes[c])
            continue;
        if (open == 1)
            atomicMax(&reasons[unit], c);
        else if (open == 0)
            atomicAdd(conflicts, 1);
    }
}
