// Filters of pictures, video and ultrasound.
#include "../common.cuh"

static __device__ bool has_arc_of_nine(unsigned ring)
{
    ring |= ring << 16;
    unsigned run = ring & ring >> 1;
    run &= run >> 2;
    run &= run >> 4;
    return (run & ring >> 8) != 0;
}

// The segment test for corners: nine neighbours in a row on a circle are all brighter or darker.
KERNEL segment_corners(const unsigned char *__restrict__ image, unsigned short *score, int w, int h,
                       int threshold)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 3 || y < 3 || x >= w - 3 || y >= h - 3)
        return;
    const int dx[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    const unsigned char *p = image + y * w + x;
    const int centre = *p;
    int result = 0;
    if (abs(p[-3] - centre) > threshold || abs(p[3] - centre) > threshold) {
        unsigned brighter = 0, darker = 0;
        int contrast = 0;
#pragma unroll
        for (int k = 0; k < 16; k++) {
            const int difference = p[dx[(k + 12) % 16] * w + dx[k]] - centre;
            brighter |= (difference > threshold) << k;
            darker |= (difference < -threshold) << k;
            contrast += max(abs(difference) - threshold, 0);
        }
        if (has_arc_of_nine(brighter) || has_arc_of_nine(darker))
            result = contrast;
    }
    score[y * w + x] = result;
}

// One level of the 9/7 wavelet along each row, by lifting. The width is even.
KERNEL wavelet_lift_rows(const float *in, float *out, int w)
{
    extern __shared__ float row[];
    const int pairs = w / 2;
    float *even = row, *odd = row + pairs;
    const float2 *source = reinterpret_cast<const float2 *>(in + blockIdx.x * w);
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
        const float2 pair = source[i];
        even[i] = pair.x, odd[i] = pair.y;
    }
    __syncthreads();
    const float predict[2] = {-1.5861343f, 0.8829111f}, update[2] = {-0.0529801f, 0.4435069f};
    for (int step = 0; step < 2; step++) {
        for (int i = threadIdx.x; i < pairs; i += blockDim.x)
            odd[i] += predict[step] * (even[i] + even[min(i + 1, pairs - 1)]);
        __syncthreads();
        for (int i = threadIdx.x; i < pairs; i += blockDim.x)
            even[i] += update[step] * (odd[max(i - 1, 0)] + odd[i]);
        __syncthreads();
    }
    for (int i = threadIdx.x; i < w; i += blockDim.x)
        out[blockIdx.x * w + i] = row[i] * (i < pairs ? 0.8128931f : 1.2301741f);
}

// The structural similarity of two pictures under a Gaussian window of 7 x 7. Blocks are 32 x 16.
KERNEL similarity_map(const unsigned char *a, const unsigned char *b, float *map, int w, int h)
{
    __shared__ float tile_a[22][38], tile_b[22][38], across[5][22][32];
    const float weight[7] = {0.0366f, 0.1113f, 0.2167f, 0.2708f, 0.2167f, 0.1113f, 0.0366f};
    const int tx = threadIdx.x, ty = threadIdx.y, x0 = blockIdx.x * 32, y0 = blockIdx.y * 16;
    for (int i = ty * 32 + tx; i < 22 * 38; i += 512) {
        const int r = i / 38, c = i % 38;
        const int at = min(max(y0 + r - 3, 0), h - 1) * w + min(max(x0 + c - 3, 0), w - 1);
        tile_a[r][c] = a[at], tile_b[r][c] = b[at];
    }
    __syncthreads();
    for (int r = ty; r < 22; r += 16) {
        float sum[5] = {};
        for (int k = 0; k < 7; k++) {
            const float p = tile_a[r][tx + k], q = tile_b[r][tx + k];
            sum[0] += weight[k] * p, sum[1] += weight[k] * q;
            sum[2] += weight[k] * p * p, sum[3] += weight[k] * q * q, sum[4] += weight[k] * p * q;
        }
        for (int m = 0; m < 5; m++)
            across[m][r][tx] = sum[m];
    }
    __syncthreads();
    float mean[5] = {};
    for (int m = 0; m < 5; m++)
        for (int k = 0; k < 7; k++)
            mean[m] += weight[k] * across[m][ty + k][tx];
    const float product = mean[0] * mean[1], squares = mean[0] * mean[0] + mean[1] * mean[1];
    if (x0 + tx < w && y0 + ty < h)
        map[(y0 + ty) * w + x0 + tx] = (2 * product + 6.5f) * (2 * (mean[4] - product) + 58.5f) /
                                       ((squares + 6.5f) * (mean[2] + mean[3] - squares + 58.5f));
}

// Fills the missing lines of a 10-bit field along the best edge, within what the motion allows.
KERNEL deinterlace_field(const unsigned short *field, const unsigned short *before,
                         const unsigned short *after, unsigned short *frame, int w, int lines)
{
    const int x = THREAD, y = blockIdx.y;
    if (x >= w)
        return;
    const unsigned short *above = field + y * w, *below = field + min(y + 1, lines - 1) * w;
    int best = abs(above[x] - below[x]), guess = (above[x] + below[x]) / 2;
    if (x >= 2 && x < w - 2)
        for (int slope = -2; slope <= 2; slope++) {
            const int p = above[x + slope], q = below[x - slope],
                      cost = abs(p - q) + 8 * abs(slope);
            if (cost < best)
                best = cost, guess = (p + q) / 2;
        }
    const int earlier = before[y * w + x], later = after[y * w + x];
    const int still = (earlier + later) / 2, motion = abs(earlier - later) / 2;
    frame[2 * y * w + x] = above[x];
    frame[(2 * y + 1) * w + x] = min(max(guess, still - motion), still + motion);
}

// Delay-and-sum imaging of a plane wave's echoes. Lengths are in samples; threads run in depth.
KERNEL beamform_plane_wave(const short2 *__restrict__ echoes, float *decibels, int elements,
                           int samples, int depths, float pitch, float spacing)
{
    const int row = THREAD, line = blockIdx.y;
    if (row >= depths)
        return;
    const float z = 60 + row * spacing, x = line * pitch * elements / gridDim.y, aperture = z / 3;
    float real = 0, imaginary = 0;
    for (int e = 0; e < elements; e++) {
        const float aside = x - e * pitch;
        if (fabsf(aside) > aperture)
            continue;
        const float delay = z + sqrtf(z * z + aside * aside);
        const int s = delay;
        if (s + 1 >= samples)
            continue;
        const short2 p = echoes[e * samples + s], q = echoes[e * samples + s + 1];
        const float t = delay - s, i = p.x + t * (q.x - p.x), j = p.y + t * (q.y - p.y);
        float sine, cosine;
        __sincosf(1.5707963f * (delay - 2 * z), &sine, &cosine);
        real += i * cosine - j * sine, imaginary += i * sine + j * cosine;
    }
    decibels[line * depths + row] = 10 * log10f(real * real + imaginary * imaginary + 1);
}

// Line integral convolution: smears noise along a flow's streamlines, both ways.
KERNEL streak_noise(const __half2 *__restrict__ flow, const unsigned char *__restrict__ noise,
                    unsigned char *out, int w, int h, int steps)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    int sum = noise[y * w + x], count = 1;
    for (int way = -1; way <= 1; way += 2) {
        float px = x + 0.5f, py = y + 0.5f;
        int at = y * w + x;
        for (int s = 0; s < steps; s++) {
            const float2 v = __half22float2(flow[at]);
            const float scale = way * rsqrtf(v.x * v.x + v.y * v.y + 1e-9f);
            px += scale * v.x, py += scale * v.y;
            if (px < 0 || py < 0 || px >= w || py >= h)
                break;
            at = int(py) * w + int(px);
            sum += noise[at], count++;
        }
    }
    out[y * w + x] = sum / count;
}
