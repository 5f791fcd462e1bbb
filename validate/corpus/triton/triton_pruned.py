# Triton gives annotations a meaning of its own.
# mypy: disable-error-code="no-untyped-def, untyped-decorator"
"""Sources of the PTX files of the same names beside this one (Triton 3.9).

They are compiled to PTX 8.7, with every pointer and integer declared a multiple of 16.
"""

import triton
import triton.language as tl


# A linear layer whose weights are pruned in blocks: each band of outputs lists those it keeps.
# BM = 128, B = 64, MOST = 24; 4 warps, 3 stages.
@triton.jit
def triton_block_sparse(
    X, blocks, columns, counts, Y, N, K, BM: tl.constexpr, B: tl.constexpr, MOST: tl.constexpr
):
    band = tl.program_id(0)
    m = tl.program_id(1) * BM + tl.arange(0, BM)
    i = tl.arange(0, B)
    acc = tl.zeros((BM, B), tl.float32)
    for slot in range(band * MOST, band * MOST + tl.load(counts + band)):
        k = tl.load(columns + slot) * B + i
        x = tl.load(X + m[:, None] * K + k[None, :])
        w = tl.load(blocks + slot * B * B + i[:, None] * B + i[None, :])
        acc = tl.dot(x, w, acc)
    tl.store(Y + m[:, None] * N + band * B + i[None, :], acc.to(tl.bfloat16))


# Assigns each vector to the nearest entry of a codebook, and copies that entry out.
# BM = 128, BN = 128, D = 64; 8 warps, 3 stages.
@triton.jit
def triton_codebook(
    X, book, norms, codes, Y, entries, BM: tl.constexpr, BN: tl.constexpr, D: tl.constexpr
):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    d = tl.arange(0, D)
    x = tl.load(X + m[:, None] * D + d[None, :])
    least = tl.full((BM,), 1e30, tl.float32)
    code = tl.zeros((BM,), tl.int32)
    for first in range(0, entries, BN):
        n = first + tl.arange(0, BN)
        products = tl.dot(x, tl.load(book + n[None, :] * D + d[:, None]))
        distances = tl.load(norms + n)[None, :] - 2 * products
        low, where = tl.min(distances, 1, return_indices=True)
        code = tl.where(low < least, first + where, code)
        least = tl.minimum(least, low)
    tl.store(codes + m, code)
    chosen = tl.load(book + code[:, None] * D + d[None, :])
    tl.store(Y + m[:, None] * D + d[None, :], chosen)


# The gradients of an RMS norm. A program takes every so many rows, and sums the gains' share.
# WIDTH = 4096; 8 warps, 1 stage.
@triton.jit
def triton_rms_backward(X, dY, gains, scales, dX, d_gains, rows, width, WIDTH: tl.constexpr):
    c = tl.arange(0, WIDTH)
    inside = c < width
    gain = tl.load(gains + c, mask=inside, other=0).to(tl.float32)
    total = tl.zeros((WIDTH,), tl.float32)
    for row in range(tl.program_id(0), rows, tl.num_programs(0)):
        scale = tl.load(scales + row)
        x = tl.load(X + row * width + c, mask=inside, other=0).to(tl.float32) * scale
        dy = tl.load(dY + row * width + c, mask=inside, other=0).to(tl.float32)
        total += dy * x
        dx = (dy * gain - x * (tl.sum(dy * gain * x) / width)) * scale
        tl.store(dX + row * width + c, dx.to(tl.bfloat16), mask=inside)
    tl.store(d_gains + tl.program_id(0) * width + c, total, mask=inside)
