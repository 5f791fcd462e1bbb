#include "workloads/buffer.h"

#include "base/floats.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* Contents are made a chunk at a time: loops of a fixed length, which compilers vectorise. */
enum { CHUNK = 512 };

typedef union {
    uint8_t u8[CHUNK];
    uint16_t u16[CHUNK];
    uint32_t u32[CHUNK];
    uint64_t u64[CHUNK];
    float f32[CHUNK];
    double f64[CHUNK];
} Chunk;

#define INLINE static inline __attribute__((always_inline))

const char *const element_type_names[] = {"u8",  "s8",  "u16",  "s16", "u32", "s32", "u64",
                                          "s64", "f16", "bf16", "f32", "f64", NULL};

Type element_type(const char *name)
{
    for (Type type = 0; g_strv_contains(element_type_names, name) && type < TYPE_COUNT; type++)
        if (g_str_equal(type_name(type), name))
            return type;
    return TYPE_NONE;
}

void buffer_free(Buffer *buffer)
{
    g_free(buffer->name);
    g_free(buffer->symbol);
    g_clear_pointer(&buffer->bytes, g_bytes_unref);
    g_free(buffer);
}

uint64_t buffer_size(const Buffer *buffer)
{
    return buffer->count * (type_bits(buffer->type) / 8);
}

/* Branchless twins of base/floats.h's conversions, for any number but NaN. */
INLINE uint16_t round_to_bf16(float value)
{
    uint32_t bits = f32_bits(value);
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

INLINE uint16_t round_to_f16(float value)
{
    uint32_t bits = f32_bits(value), magnitude = bits & 0x7FFFFFFF;
    /* Adding a half aligns a subnormal's bits with the bottom of a float's. */
    uint32_t subnormal = f32_bits(f32_from_bits(magnitude) + 0.5F) - f32_bits(0.5F);
    uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    uint32_t is_subnormal = -(uint32_t)(magnitude < f32_bits(0x1p-14F));
    return (bits >> 16 & 0x8000) | (subnormal & is_subnormal) |
           (MIN(normal, 0x7C00) & ~is_subnormal);
}

INLINE void narrow_reals(Type type, const double *restrict reals, Chunk *restrict chunk)
{
    if (type == TYPE_F16)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->u16[i] = round_to_f16((float)reals[i]);
    else if (type == TYPE_BF16)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->u16[i] = round_to_bf16((float)reals[i]);
    else if (type == TYPE_F32)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->f32[i] = (float)reals[i];
    else
        memcpy(chunk, reals, sizeof *chunk);
}

INLINE void narrow_integers(unsigned width, const uint64_t *restrict integers,
                            Chunk *restrict chunk)
{
    if (width == 1)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->u8[i] = integers[i];
    else if (width == 2)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->u16[i] = integers[i];
    else if (width == 4)
        for (unsigned i = 0; i < CHUNK; i++)
            chunk->u32[i] = integers[i];
    else
        memcpy(chunk, integers, sizeof *chunk);
}

INLINE uint64_t split_mix(uint64_t state)
{
    uint64_t z = state + 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

INLINE void make_reals(const Buffer *buffer, uint64_t first, double *restrict reals)
{
    uint64_t state = ((uint64_t)buffer->seed << 32) + first;
    double low = buffer->low.real, span = buffer->high.real - low;
    if (buffer->init == INIT_IOTA)
        for (unsigned i = 0; i < CHUNK; i++)
            reals[i] = (double)(first + i);
    else
        for (unsigned i = 0; i < CHUNK; i++)
            reals[i] = low + span * ((int32_t)(split_mix(state + i) >> 40) * 0x1p-24);
}

INLINE void make_integers(const Buffer *buffer, uint64_t first, uint64_t *restrict integers)
{
    uint64_t state = ((uint64_t)buffer->seed << 32) + first;
    uint64_t low = buffer->low.integer, span = buffer->high.integer - buffer->low.integer;
    if (buffer->init == INIT_IOTA)
        for (unsigned i = 0; i < CHUNK; i++)
            integers[i] = first + i;
    else if ((span & (span - 1)) == 0)
        for (unsigned i = 0; i < CHUNK; i++)
            integers[i] = low + (split_mix(state + i) & (span - 1));
    else
        for (unsigned i = 0; i < CHUNK; i++)
            integers[i] = low + split_mix(state + i) % span;
}

INLINE void generate(const Buffer *buffer, uint8_t *bytes, uint64_t first, uint64_t end)
{
    unsigned width = type_bits(buffer->type) / 8;
    bool real = type_kind(buffer->type) == 'f';
    Chunk wide, narrow;
    for (; first < end; first += CHUNK) {
        if (real) {
            make_reals(buffer, first, wide.f64);
            narrow_reals(buffer->type, wide.f64, &narrow);
        } else {
            make_integers(buffer, first, wide.u64);
            narrow_integers(width, wide.u64, &narrow);
        }
        memcpy(bytes + first * width, &narrow, MIN(CHUNK, end - first) * width);
    }
}

#ifdef __x86_64__
__attribute__((target("avx512f,avx512dq,avx512vl,avx512bw"))) static void
generate_avx512(const Buffer *buffer, uint8_t *bytes, uint64_t first, uint64_t end)
{
    generate(buffer, bytes, first, end);
}

__attribute__((target("avx2"))) static void generate_avx2(const Buffer *buffer, uint8_t *bytes,
                                                          uint64_t first, uint64_t end)
{
    generate(buffer, bytes, first, end);
}
#endif

static void generate_fastest(const Buffer *buffer, uint8_t *bytes, uint64_t first, uint64_t end)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw"))
        return generate_avx512(buffer, bytes, first, end);
    if (__builtin_cpu_supports("avx2"))
        return generate_avx2(buffer, bytes, first, end);
#endif
    generate(buffer, bytes, first, end);
}

static void repeat_constant(const Buffer *buffer, uint8_t *bytes, uint64_t size)
{
    element_store(buffer->type, buffer->low, bytes, NULL);
    for (uint64_t done = type_bits(buffer->type) / 8; done < size; done *= 2)
        memcpy(bytes + done, bytes, MIN(done, size - done));
}

void buffer_fill_piece(const Buffer *buffer, void *bytes, uint64_t offset, uint64_t size)
{
    const unsigned width = type_bits(buffer->type) / 8;
    uint8_t *piece = (uint8_t *)bytes + offset;
    if (buffer->init == INIT_BYTES)
        memcpy(piece, (const uint8_t *)g_bytes_get_data(buffer->bytes, NULL) + offset, size);
    else if (buffer->init == INIT_CONSTANT)
        repeat_constant(buffer, piece, size);
    else if (buffer->init != INIT_ZERO)
        generate_fastest(buffer, bytes, offset / width, (offset + size) / width);
}

void buffer_fill(const Buffer *buffer, void *bytes)
{
    buffer_fill_piece(buffer, bytes, 0, buffer_size(buffer));
}

static uint64_t real_bits(Type type, double real)
{
    float single = (float)real;
    return type == TYPE_F16    ? f16_from_double(single)
           : type == TYPE_BF16 ? bf16_from_double(single)
           : type == TYPE_F32  ? f32_bits(single)
                               : f64_bits(real);
}

bool element_store(Type type, Number value, void *element, GError **error)
{
    unsigned width = type_bits(type);
    uint64_t bits = value.integer;
    if (type_kind(type) == 'f') {
        bits = real_bits(type, value.real);
    } else if (!value.whole || value.integer >= (__int128)1 << width ||
               value.integer < -((__int128)1 << (width - 1))) {
        g_autofree char *text = number_format(value);
        return fail_input(error, "%s is not a whole number of %u bits", text, width);
    }
    memcpy(element, &bits, width / 8);
    return true;
}

double element_load(Type type, const void *elements, uint64_t index)
{
    unsigned width = type_bits(type);
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)elements + index * (width / 8), width / 8);
    switch (type) {
    case TYPE_F16:
        return f16_to_f32(bits);
    case TYPE_BF16:
        return bf16_to_f32(bits);
    case TYPE_F32:
        return f32_from_bits(bits);
    case TYPE_F64:
        return f64_from_bits(bits);
    default:
        return type_kind(type) == 's' ? (double)((int64_t)(bits << (64 - width)) >> (64 - width))
                                      : (double)bits;
    }
}
