// Filters for cameras, video and maps.
#include "../common.cuh"

static __device__ int clip(int v, int low, int high)
{
    return min(max(v, low), high);
}

// A video codec's deblocking across vertical edges: a thread takes the four pixels on each side.
KERNEL deblock_edges(const uchar4 *in, const unsigned char *strength, uchar4 *out, int edges,
                     int pitch, int alpha, int beta)
{
    const int edge = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (edge >= edges)
        return;
    const int at = y * pitch + 2 * edge + 1, bs = strength[y / 8 * edges + edge];
    uchar4 p = in[at], q = in[at + 1];
    const int p2 = p.y, p1 = p.z, p0 = p.w, q0 = q.x, q1 = q.y, q2 = q.z;
    if (bs && abs(p0 - q0) < alpha && abs(p1 - p0) < beta && abs(q1 - q0) < beta) {
        const bool flat_p = abs(p2 - p0) < beta, flat_q = abs(q2 - q0) < beta;
        if (bs < 4) {
            const int limit = bs + flat_p + flat_q, mean = (p0 + q0 + 1) >> 1;
            const int delta = clip(((q0 - p0) * 4 + p1 - q1 + 4) >> 3, -limit, limit);
            p.w = clip(p0 + delta, 0, 255), q.x = clip(q0 - delta, 0, 255);
            if (flat_p)
                p.z = p1 + clip((p2 + mean - 2 * p1) >> 1, -bs, bs);
            if (flat_q)
                q.y = q1 + clip((q2 + mean - 2 * q1) >> 1, -bs, bs);
        } else if (flat_p && flat_q) {
            p.y = (2 * p.x + 3 * p2 + p1 + p0 + q0 + 4) >> 3,
            q.z = (2 * q.w + 3 * q2 + q1 + q0 + p0 + 4) >> 3;
            p.z = (p2 + p1 + p0 + q0 + 2) >> 2, q.y = (q2 + q1 + q0 + p0 + 2) >> 2;
            p.w = (p2 + 2 * (p1 + p0 + q0) + q1 + 4) >> 3,
            q.x = (q2 + 2 * (q1 + q0 + p0) + p1 + 4) >> 3;
        } else {
            p.w = (2 * p1 + p0 + q1 + 2) >> 2, q.x = (2 * q1 + q0 + p1 + 2) >> 2;
        }
    }
    out[at] = p, out[at + 1] = q;
}

// The six faces of a cube map, sampled from an equirectangular panorama.
KERNEL panorama_to_cube(const uchar4 *panorama, uchar4 *faces, int w, int h, int side)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side)
        return;
    const float a = (2 * x + 1.0f) / side - 1, b = (2 * y + 1.0f) / side - 1;
    float3 ray;
    switch (blockIdx.z) {
    case 0:
        ray = {1, -b, -a};
        break;
    case 1:
        ray = {-1, -b, a};
        break;
    case 2:
        ray = {a, 1, b};
        break;
    case 3:
        ray = {a, -1, -b};
        break;
    case 4:
        ray = {a, -b, 1};
        break;
    default:
        ray = {-a, -b, -1};
    }
    const float u = (atan2f(ray.x, ray.z) * 0.15915494f + 0.5f) * w;
    const float v = acosf(ray.y * rnorm3df(ray.x, ray.y, ray.z)) * 0.31830989f * (h - 1);
    const int u0 = u, v0 = min((int)v, h - 2);
    float3 sum = {0.5f, 0.5f, 0.5f};
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            const uchar4 c = panorama[(v0 + j) * w + (u0 + i < w ? u0 + i : u0 + i - w)];
            const float share = (i ? u - u0 : 1 - u + u0) * (j ? v - v0 : 1 - v + v0);
            sum.x += share * c.x, sum.y += share * c.y, sum.z += share * c.z;
        }
    faces[(blockIdx.z * side + y) * side + x] = make_uchar4(sum.x, sum.y, sum.z, 255);
}

// Fuses a depth image, in millimetres, into a volume of truncated distances and their weights.
KERNEL fuse_depth(const unsigned short *depth, short2 *volume, int w, int h, float focal, int side,
                  int slices, float voxel)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float px = (x - side / 2) * voxel, py = (y - side / 2) * voxel, band = 0.2f;
    for (int z = 0; z < slices; z++) {
        const float pz = 0.8f + z * voxel, cx = 0.98f * px + 0.199f * pz,
                    cz = 0.98f * pz - 0.199f * px;
        const float scale = __fdividef(focal, cz);
        const int u = __float2int_rn(cx * scale) + w / 2, v = __float2int_rn(py * scale) + h / 2;
        if (u < 0 || u >= w || v < 0 || v >= h)
            continue;
        const float distance = depth[v * w + u] * 1e-3f - cz;
        if (distance < -band)
            continue;
        short2 &cell = volume[(z * side + y) * side + x];
        const short2 old = cell;
        const float mean = (old.x * old.y + 32767 * fminf(1, distance / band)) / (old.y + 1);
        cell = make_short2(mean, min(old.y + 1, 64));
    }
}

// A whole Chambolle-Pock iteration of total-variation denoising; tiles overlap by a row and a
// column.
KERNEL total_variation(const float *noisy, const float *u, const float *bar, const float2 *dual,
                       float *new_u, float *new_bar, float2 *new_dual, int w, int h, float step,
                       float lambda)
{
    __shared__ float2 p[12][32];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * 31 + tx - 1, y = blockIdx.y * 11 + ty - 1, i = y * w + x;
    const bool inside = x >= 0 && y >= 0 && x < w && y < h;
    float2 mine = {};
    if (inside) {
        mine = dual[i];
        mine.x += x + 1 < w ? step * (bar[i + 1] - bar[i]) : 0;
        mine.y += y + 1 < h ? step * (bar[i + w] - bar[i]) : 0;
        const float length = fmaxf(1, hypotf(mine.x, mine.y));
        mine.x /= length, mine.y /= length;
    }
    p[ty][tx] = mine;
    __syncthreads();
    if (!inside || tx == 0 || ty == 0)
        return;
    const float divergence = mine.x - p[ty][tx - 1].x + mine.y - p[ty - 1][tx].y, old = u[i];
    const float now = (old + step * (divergence + lambda * noisy[i])) / (1 + step * lambda);
    new_u[i] = now, new_bar[i] = 2 * now - old, new_dual[i] = mine;
}

// The domain transform's recursive filter, down each column and up again; edges stop the smoothing.
KERNEL edge_aware_columns(const float *__restrict__ image, const unsigned char *__restrict__ guide,
                          float *__restrict__ out, int w, int h, float log_feedback)
{
    const int x = THREAD;
    if (x >= w)
        return;
    const size_t top = (size_t)blockIdx.y * w * h + x;
    image += top, guide += top, out += top;
    float value = out[0] = image[0];
    for (int y = 1; y < h; y++) {
        const float keep =
            exp2f(log_feedback * (1 + 0.1f * abs(guide[y * w] - guide[(y - 1) * w])));
        out[y * w] = value = image[y * w] + keep * (value - image[y * w]);
    }
    for (int y = h - 2; y >= 0; y--) {
        const float keep =
            exp2f(log_feedback * (1 + 0.1f * abs(guide[y * w] - guide[(y + 1) * w])));
        out[y * w] = value = out[y * w] + keep * (value - out[y * w]);
    }
}

// From a height map: Horn's slope, a shaded relief, and the neighbour to which water drains.
KERNEL terrain_attributes(const short *height, float *slope, unsigned char *shade,
                          unsigned char *drain, int w, int h, float spacing)
{
    const int x = THREAD, y = blockIdx.y;
    if (x >= w)
        return;
    float z[9];
    for (int t = 0; t < 9; t++)
        z[t] = height[clip(y + t / 3 - 1, 0, h - 1) * w + clip(x + t % 3 - 1, 0, w - 1)];
    const float east = (z[2] + 2 * z[5] + z[8] - z[0] - 2 * z[3] - z[6]) / (8 * spacing);
    const float south = (z[6] + 2 * z[7] + z[8] - z[0] - 2 * z[1] - z[2]) / (8 * spacing);
    const float rise = east * east + south * south;
    float steepest = 0;
    int way = 4;
    for (int t = 0; t < 9; t++) {
        const float drop = (z[4] - z[t]) * (t % 2 ? 1 : 0.70710678f);
        if (drop > steepest)
            steepest = drop, way = t;
    }
    slope[y * w + x] = atanf(sqrtf(rise)) * 57.29578f;
    shade[y * w + x] = 255 * __saturatef((0.7071f + 0.5f * (east + south)) * rsqrtf(1 + rise));
    drain[y * w + x] = way;
}
