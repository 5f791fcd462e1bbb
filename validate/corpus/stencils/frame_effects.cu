// Passes of a renderer, and of a camera's and a sound card's pipelines.
#include "../common.cuh"

#define PIXEL \
    const int x = blockIdx.x * blockDim.x + threadIdx.x, \
              y = blockIdx.y * blockDim.y + threadIdx.y; \
    if (x >= w || y >= h) \
    return

// The mean of the calmest of four quadrants.
KERNEL kuwahara(const uchar4 *in, uchar4 *out, int w, int h, int radius)
{
    PIXEL;
    const float n = (radius + 1) * (radius + 1);
    float least = 1e30f;
    uchar4 result = {};
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int r = 0, g = 0, b = 0, squares = 0;
        for (int j = 0; j <= radius; j++)
            for (int i = 0; i <= radius; i++) {
                const int u = min(max(x + (quadrant & 1 ? i : -i), 0), w - 1),
                          v = min(max(y + (quadrant & 2 ? j : -j), 0), h - 1);
                const uchar4 p = in[v * w + u];
                r += p.x;
                g += p.y;
                b += p.z;
                squares += p.x * p.x + p.y * p.y + p.z * p.z;
            }
        const float spread = squares - (r * r + g * g + b * b) / n;
        if (spread < least) {
            least = spread;
            result = make_uchar4(r / n, g / n, b / n, 255);
        }
    }
    out[y * w + x] = result;
}

// Ambient occlusion from depths on a spiral, which is turned differently at each pixel.
KERNEL occlusion_spiral(const float *depth, half *shade, int w, int h, int taps, float reach)
{
    PIXEL;
    const float z = depth[y * w + x], turn = (3 * x ^ (y + x * y)) % 64 * 0.098f;
    float sum = 0;
    for (int i = 0; i < taps; i++) {
        const float r = reach / z * (i + 0.5f) / taps, angle = turn + 2.4f * i;
        const int u = x + r * __cosf(angle), v = y + r * __sinf(angle);
        if (u < 0 || u >= w || v < 0 || v >= h)
            continue;
        const float rise = z - depth[v * w + u];
        sum += __saturatef(rise * rsqrtf(rise * rise + 0.01f * r * r) - 0.1f);
    }
    shade[y * w + x] = 1 - sum / taps;
}

// Grades packed RGB through a cube of 33 colours a side.
KERNEL colour_cube(const uchar3 *in, const float4 *cube, uchar3 *out, int w, int h)
{
    PIXEL;
    const uchar3 p = in[y * w + x];
    const float fr = p.x % 8 / 8.0f, fg = p.y % 8 / 8.0f, fb = p.z % 8 / 8.0f;
    float3 sum = {};
    for (int corner = 0; corner < 8; corner++) {
        const int r = corner & 1, g = corner >> 1 & 1, b = corner >> 2;
        const float4 c = cube[((p.z / 8 + b) * 33 + p.y / 8 + g) * 33 + p.x / 8 + r];
        const float weight = (r ? fr : 1 - fr) * (g ? fg : 1 - fg) * (b ? fb : 1 - fb);
        sum = {sum.x + weight * c.x, sum.y + weight * c.y, sum.z + weight * c.z};
    }
    out[y * w + x] = make_uchar3(255 * sum.x, 255 * sum.y, 255 * sum.z);
}

static __device__ float scene(float x, float y, float z)
{
    const float u = x - 4 * floorf(x / 4) - 2, v = z - 4 * floorf(z / 4) - 2;
    const float ring = hypotf(hypotf(u, v) - 1, y - 0.5f) - 0.3f,
                ground = y + 0.1f * __sinf(x) * __sinf(z);
    const float blend = fmaxf(0.4f - fabsf(ring - ground), 0);
    return fminf(ring, ground) - blend * blend * 0.625f;
}

// Sphere tracing of a field of rings, lit from above.
KERNEL march_rings(unsigned char *image, int w, int h, int limit)
{
    PIXEL;
    const float u = (x - w / 2.0f) / h, v = 0.2f - (float)y / h, dz = rsqrtf(u * u + v * v + 1),
                dx = u * dz, dy = v * dz;
    float t = 0, light = 0.8f;
    for (int step = 0; step < limit && t < 40; step++) {
        const float d = scene(t * dx, 3 + t * dy, t * dz);
        if (d < 0.002f * t) {
            light =
                __saturatef((scene(t * dx, 3.01f + t * dy, t * dz) - d) * 100) * expf(-0.03f * t);
            break;
        }
        t += d;
    }
    image[y * w + x] = 255 * powf(light, 1 / 2.2f);
}

// One pass of jump flooding: the nearest of the seeds known to nine pixels.
KERNEL jump_flood(const short2 *in, short2 *out, int w, int h, int jump)
{
    PIXEL;
    int least = 0x7fffffff;
    short2 best = {-1, -1};
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            const int u = x + i * jump, v = y + j * jump;
            if (u < 0 || u >= w || v < 0 || v >= h)
                continue;
            const short2 seed = in[v * w + u];
            const int distance = (seed.x - x) * (seed.x - x) + (seed.y - y) * (seed.y - y);
            if (seed.x >= 0 && distance < least) {
                least = distance;
                best = seed;
            }
        }
    out[y * w + x] = best;
}

struct Vertex {
    float position[3], normal[3], uv[2];
};

// Blends four bones' matrices for each vertex.
KERNEL skin_vertices(const Vertex *in, const uchar4 *joints, const float4 *weights,
                     const float *bones, Vertex *out, int count)
{
    const int i = THREAD;
    if (i >= count)
        return;
    const uchar4 j = joints[i];
    const float4 w = weights[i];
    const Vertex v = in[i];
    Vertex moved = v;
    for (int r = 0; r < 3; r++) {
        float m[4];
        for (int c = 0; c < 4; c++) {
            const float *entry = bones + r * 4 + c;
            m[c] = w.x * entry[j.x * 12] + w.y * entry[j.y * 12] + w.z * entry[j.z * 12] +
                   w.w * entry[j.w * 12];
        }
        moved.position[r] =
            m[0] * v.position[0] + m[1] * v.position[1] + m[2] * v.position[2] + m[3];
        moved.normal[r] = m[0] * v.normal[0] + m[1] * v.normal[1] + m[2] * v.normal[2];
    }
    const float scale = rnorm3df(moved.normal[0], moved.normal[1], moved.normal[2]);
    for (int r = 0; r < 3; r++)
        moved.normal[r] *= scale;
    out[i] = moved;
}

// Changes the rate of stereo sound by up / down, with a bank of filters.
KERNEL resample_polyphase(const short2 *in, const float *bank, float2 *out, int count, int up,
                          int down, int taps)
{
    const int i = THREAD;
    if (i >= count)
        return;
    const long long time = (long long)i * down;
    const int first = time / up, phase = time % up;
    float2 sum = {};
    for (int k = 0; k < taps; k++) {
        const short2 sample = in[first + k];
        sum.x += bank[phase * taps + k] * sample.x;
        sum.y += bank[phase * taps + k] * sample.y;
    }
    out[i] = {sum.x / 32768, sum.y / 32768};
}
