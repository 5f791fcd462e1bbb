#include "base/output.h"
#include "tests/workloads/loading.h"

static Workload *load_buffer(Scratch *scratch, const char *buffer, GError **error)
{
    g_autofree char *yaml = g_strconcat(ONE_LAUNCH "buffers:\n  A: ", buffer, NULL);
    return load_text(scratch, yaml, error);
}

static GBytes *contents_of(Scratch *scratch, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Workload) workload = load_buffer(scratch, text, &error);
    assert_no_error(error);
    const Buffer *buffer = workload_buffer(workload, 0);
    void *bytes = g_malloc0(buffer_size(buffer));
    const uint64_t half = buffer->count / 2 * (buffer_size(buffer) / buffer->count);
    buffer_fill_piece(buffer, bytes, half, buffer_size(buffer) - half);
    if (half)
        buffer_fill_piece(buffer, bytes, 0, half);
    return g_bytes_new_take(bytes, buffer_size(buffer));
}

/* The hashes are those of NumPy's arrays, made by the formulas of docs/workloads.md. */
Test(buffers, have_the_bytes_that_numpy_computes)
{
    static const char *const cases[][2] = {
        {"{type: f32, count: 1500, init: random, min: -1, max: 1, seed: 7}", "550761028971"},
        {"{type: f64, count: 1500, init: random, min: 0.5, max: 3, seed: 7}", "f451f0962cfa"},
        {"{type: f16, count: 1500, init: random, min: -0.001, max: 0.001, seed: 7}",
         "03b3f804b136"},
        {"{type: f16, count: 1500, init: random, min: -70000, max: 70000, seed: 7}",
         "115f67f1e693"},
        {"{type: bf16, count: 1500, init: random, min: -2, max: 2, seed: 7}", "ee3a8cd3244d"},
        {"{type: u8, count: 1500, init: random, min: 0, max: 256, seed: 7}", "e989fd317026"},
        {"{type: s16, count: 1500, init: random, min: -5, max: 7, seed: 7}", "9b55e14e6fff"},
        {"{type: u32, count: 1500, init: random, min: 0, max: 1000, seed: 7}", "4a97391e29f7"},
        {"{type: s64, count: 1500, init: random, min: -1000000000000, max: 3, seed: 7}",
         "20ae158e9d6a"},
        {"{type: u8, count: 2500, init: iota}", "ed40853ee78d"},
        {"{type: f16, count: 2500, init: iota}", "eecd882e1c37"},
        {"{type: bf16, count: 2500, init: iota}", "fa68ea502993"},
        {"{type: f32, count: 2500, init: 0.1}", "5411f9919766"},
        {"{type: s16, count: 2500, init: -3}", "bd5beac0e3be"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) bytes = contents_of(scratch, cases[i][0]);
        g_autofree char *sha256 = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
        cr_assert(g_str_has_prefix(sha256, cases[i][1]), "%s", cases[i][0]);
    }
}

static void write_npy(Scratch *scratch, const char *dictionary, const void *data, size_t size)
{
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0\0\0", 10);
    file->str[8] = (char)strlen(dictionary);
    g_string_append(file, dictionary);
    g_string_append_len(file, data, (gssize)size);
    cr_assert(output_write(scratch_path(scratch, "a.npy"), file->str, file->len, NULL));
}

Test(buffers, come_from_lists_and_files)
{
    static const int16_t wanted[] = {1, -2, 3, 4, 5, 0x3837};
    g_autoptr(Scratch) scratch = scratch_new();
    write_npy(scratch, "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }", wanted, 12);
    output_write(scratch_path(scratch, "a.bin"), wanted, 12, NULL);
    static const char *const ways[] = {"{type: s16, init: [1, -2, 1+2, 4, '5', 0x3837]}",
                                       "{type: s16, count: 6, init: {file: a.npy}}",
                                       "{type: s16, init: {file: a.bin}}"};
    for (unsigned i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(GBytes) bytes = contents_of(scratch, ways[i]);
        cr_assert_eq(g_bytes_get_size(bytes), sizeof wanted);
        cr_assert_arr_eq(g_bytes_get_data(bytes, NULL), wanted, sizeof wanted);
    }
}

Test(buffers, refuse_an_array_that_would_be_misread)
{
    static const char *const cases[][2] = {
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (2,)}", "holds '<f8', not f32"},
        {"{'descr': '>f4', 'fortran_order': False, 'shape': (4,)}", "holds '>f4'"},
        {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2)}", "Fortran order"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (5,)}", "calls for 20 bytes"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (4,", "malformed"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        write_npy(scratch, cases[i][0], (float[4]){0}, 16);
        cr_assert_null(load_buffer(scratch, "{type: f32, init: {file: a.npy}}", &error));
        assert_error(&error, cases[i][1]);
    }
}

Test(buffers, say_what_is_wrong)
{
    static const char *const cases[][2] = {
        {"{type: float, count: 1}", "w.yaml:4:13: unknown type 'float'"},
        {"{type: f32}", "needs the key 'count'"},
        {"{type: f32, count: 0}", "count must be from 1"},
        {"{type: f32, count: 1e15}", "count must be from 1"},
        {"{type: f32, count: 5/2}", "whole number, not 5/2 = 2.5"},
        {"{type: f32, count: 3, init: [1, 2]}", "count is 3, but init gives 2"},
        {"{type: u8, count: 1, init: 256}", "256 is not a whole number of 8 bits"},
        {"{type: u8, count: 1, init: randn}", "unknown init 'randn'"},
        {"{type: u8, count: 1, init: random}", "needs the key 'max'"},
        {"{type: u8, count: 1, init: random, max: 257}", "fit u8"},
        {"{type: f32, count: 1, seed: 1}", "seed needs 'init: random'"},
        {"{type: f32, count: 4, symbol: taps}", "16 bytes, but the variable taps only 12"},
        {"{type: f32, count: 1, symbol: nothing}", "no __device__ or __constant__ variable"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        cr_assert_null(load_buffer(scratch, cases[i][0], &error), "%s", cases[i][0]);
        assert_error(&error, cases[i][1]);
    }
}
