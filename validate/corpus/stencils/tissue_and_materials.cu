// Models of tissue, magnets, solids, suspensions and planets.
#include "../common.cuh"

static __device__ float3 operator+(float3 a, float3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
static __device__ float3 operator*(float s, float3 a)
{
    return {s * a.x, s * a.y, s * a.z};
}
static __device__ float dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static __device__ float3 cross(float3 a, float3 b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static __device__ float relax_gate(float gate, float opening, float closing, float dt)
{
    const float rate = opening + closing, rest = opening / rate;
    return rest + (gate - rest) * expf(-dt * rate);
}

// A sheet of excitable tissue with Hodgkin-Huxley currents; the gates take Rush-Larsen steps.
KERNEL excitable_sheet(const float *volts, const float *gates, float *new_volts, float *new_gates,
                       int w, int h, float dt)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * w + x, cells = w * h;
    if (x >= w || y >= h)
        return;
    const float v = volts[i];
    const float around = volts[x > 0 ? i - 1 : i] + volts[x < w - 1 ? i + 1 : i] +
                         volts[y > 0 ? i - w : i] + volts[y < h - 1 ? i + w : i];
    const float m = relax_gate(gates[i], -0.1f * (v + 40.01f) / expm1f(-0.1f * (v + 40.01f)),
                               4 * expf(-0.0556f * (v + 65)), dt);
    const float j = relax_gate(gates[cells + i], 0.07f * expf(-0.05f * (v + 65)),
                               1 / (1 + expf(-0.1f * (v + 35))), dt);
    const float n =
        relax_gate(gates[2 * cells + i], -0.01f * (v + 55.01f) / expm1f(-0.1f * (v + 55.01f)),
                   0.125f * expf(-0.0125f * (v + 65)), dt);
    const float current =
        120 * m * m * m * j * (v - 50) + 36 * n * n * n * n * (v + 77) + 0.3f * (v + 54.4f);
    new_volts[i] = v + dt * (0.8f * (around - 4 * v) - current);
    new_gates[i] = m, new_gates[cells + i] = j, new_gates[2 * cells + i] = n;
}

struct Material {
    float exchange, anisotropy, damping;
    float3 axis;
};

// A Landau-Lifshitz-Gilbert step in a grainy magnet; grain 0 is vacuum.
KERNEL magnetisation_step(const float3 *spin, const unsigned char *grain, const Material *materials,
                          float3 *next, float3 applied, int nx, int ny, int nz)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y,
              z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz)
        return;
    const int i = (z * ny + y) * nx + x;
    if (grain[i] == 0)
        return;
    const Material own = materials[grain[i]];
    const float3 m = spin[i];
    float3 field = applied + own.anisotropy * dot(m, own.axis) * own.axis;
    const int offset[6] = {-1, 1, -nx, nx, -nx * ny, nx * ny};
    const bool inside[6] = {x > 0, x<nx - 1, y> 0, y<ny - 1, z> 0, z < nz - 1};
    for (int d = 0; d < 6; d++)
        if (inside[d] && grain[i + offset[d]])
            field = field + own.exchange * spin[i + offset[d]];
    const float3 torque = cross(m, field);
    const float3 moved =
        m + -0.01f / (1 + own.damping * own.damping) * (torque + own.damping * cross(m, torque));
    next[i] = rsqrtf(dot(moved, moved)) * moved;
}

// Grid to particle in the material point method: eight particles to a cell, in the cells' order.
KERNEL material_points_gather(const float4 *__restrict__ nodes, const float3 *offsets,
                              const float *strain, float3 *velocity, float *new_strain, int side,
                              int n, float dt)
{
    const int p = THREAD;
    if (p >= n)
        return;
    const int cell = p / 8, pitch = side + 2;
    const int base = (cell / (side * side) * pitch + cell / side % side) * pitch + cell % side;
    const float f[3] = {offsets[p].x, offsets[p].y, offsets[p].z};
    float w[3][3];
    for (int a = 0; a < 3; a++) {
        w[a][0] = 0.5f * (1.5f - f[a]) * (1.5f - f[a]);
        w[a][1] = 0.75f - (f[a] - 1) * (f[a] - 1);
        w[a][2] = 0.5f * (f[a] - 0.5f) * (f[a] - 0.5f);
    }
    float3 v = {}, affine[3] = {};
#pragma unroll
    for (int t = 0; t < 27; t++) {
        const int at[3] = {t % 3, t / 3 % 3, t / 9};
        const float4 node = nodes[base + (at[2] * pitch + at[1]) * pitch + at[0]];
        const float3 share =
            w[0][at[0]] * w[1][at[1]] * w[2][at[2]] * make_float3(node.x, node.y, node.z);
        v = v + share;
        for (int a = 0; a < 3; a++)
            affine[a] = affine[a] + (at[a] - f[a]) * share;
    }
    velocity[p] = v;
    for (int c = 0; c < 3; c++) {
        const float3 old = {strain[3 * c * n + p], strain[(3 * c + 1) * n + p],
                            strain[(3 * c + 2) * n + p]};
        const float3 now =
            old + 4 * dt * (old.x * affine[0] + old.y * affine[1] + old.z * affine[2]);
        new_strain[3 * c * n + p] = now.x, new_strain[(3 * c + 1) * n + p] = now.y,
                               new_strain[(3 * c + 2) * n + p] = now.z;
    }
}

// Velocities of beads in a viscous fluid by the Rotne-Prager-Yamakawa tensor. Tiles of 32 beads
// pass round a warp by shuffles.
KERNEL bead_mobility(const float4 *where, const float4 *force, float *velocity, float radius,
                     int tiles)
{
    const float4 me = where[THREAD];
    float3 u = {};
    for (int tile = blockIdx.y; tile < tiles; tile += gridDim.y) {
        const float4 p = where[tile * 32 + LANE], q = force[tile * 32 + LANE];
        for (int j = 0; j < 32; j++) {
            const float3 d = {__shfl_sync(~0u, p.x, j) - me.x, __shfl_sync(~0u, p.y, j) - me.y,
                              __shfl_sync(~0u, p.z, j) - me.z};
            const float3 f = {__shfl_sync(~0u, q.x, j), __shfl_sync(~0u, q.y, j),
                              __shfl_sync(~0u, q.z, j)};
            const float r2 = dot(d, d) + 1e-12f, inverse = rsqrtf(r2), ratio = radius * inverse;
            float along, across;
            if (ratio < 0.5f) {
                across = ratio * (0.75f + 0.5f * ratio * ratio);
                along = ratio * (0.75f - 1.5f * ratio * ratio);
            } else {
                along = 3 / (32 * ratio);
                across = 1 - 3 * along;
            }
            u = u + across * f + along * inverse * inverse * dot(d, f) * d;
        }
    }
    atomicAdd(&velocity[3 * THREAD], u.x);
    atomicAdd(&velocity[3 * THREAD + 1], u.y);
    atomicAdd(&velocity[3 * THREAD + 2], u.z);
}

// For each degree and order: the two factors of the Legendre recurrence, and the field's C and S.
__constant__ double harmonics[25 * 26 / 2][4];

// A planet's potential from its spherical harmonics, at latitude, longitude and relative radius.
KERNEL geopotential(const double3 *sites, double *potential, int degree, int n)
{
    if (THREAD >= n)
        return;
    const double3 site = sites[THREAD];
    double sin_lat, cos_lat, sin_lon, cos_lon;
    sincos(site.x, &sin_lat, &cos_lat);
    sincos(site.y, &sin_lon, &cos_lon);
    const double q = 1 / (2.5 + site.z);
    double sectoral = q, c = 1, s = 0, total = 0;
    for (int m = 0, at = 0; m <= degree; m++) {
        double p = sectoral, before = 0, with_c = 0, with_s = 0;
        for (int l = m; l <= degree; l++, at++) {
            with_c += p * harmonics[at][2];
            with_s += p * harmonics[at][3];
            const double after =
                harmonics[at][0] * (q * sin_lat) * p - harmonics[at][1] * (q * q) * before;
            before = p, p = after;
        }
        total += with_c * c + with_s * s;
        sectoral *= q * cos_lat;
        const double turned = c * cos_lon - s * sin_lon;
        s = s * cos_lon + c * sin_lon, c = turned;
    }
    potential[THREAD] = total;
}

// Six Godunov updates of a wave's travel times within a tile of 32 x 16. The arrays have a border.
KERNEL travel_times(const float *time, const float *slowness, float *next, int pitch)
{
    __shared__ float t[18][34];
    const int x = threadIdx.x + 1, y = threadIdx.y + 1,
              corner = blockIdx.y * 16 * pitch + blockIdx.x * 32;
    for (int e = threadIdx.y * 32 + threadIdx.x; e < 18 * 34; e += 512)
        t[e / 34][e % 34] = time[corner + e / 34 * pitch + e % 34];
    const float s = slowness[corner + y * pitch + x];
    __syncthreads();
    for (int round = 0; round < 6; round++) {
        const float a = fminf(t[y][x - 1], t[y][x + 1]), b = fminf(t[y - 1][x], t[y + 1][x]);
        const float gap = a - b;
        const float arrival =
            fabsf(gap) >= s ? fminf(a, b) + s : 0.5f * (a + b + sqrtf(2 * s * s - gap * gap));
        const bool sooner = arrival < t[y][x];
        if (!__syncthreads_or(sooner))
            break;
        if (sooner)
            t[y][x] = arrival;
        __syncthreads();
    }
    next[corner + y * pitch + x] = t[y][x];
}
