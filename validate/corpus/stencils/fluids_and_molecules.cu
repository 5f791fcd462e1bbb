// Gases, alloys, clouds, molecules and markets.
#include "../common.cuh"

struct Gas {
    double density, along, across, energy;
};

static __device__ Gas hll_flux(Gas l, Gas r)
{
    const double ul = l.along / l.density, ur = r.along / r.density;
    const double pl =
        0.4 * (l.energy - 0.5 * (l.along * l.along + l.across * l.across) / l.density);
    const double pr =
        0.4 * (r.energy - 0.5 * (r.along * r.along + r.across * r.across) / r.density);
    const double cl = sqrt(1.4 * fabs(pl) / l.density), cr = sqrt(1.4 * fabs(pr) / r.density);
    const double low = fmin(0.0, fmin(ul - cl, ur - cr)), high = fmax(0.0, fmax(ul + cl, ur + cr));
    const double scale = 1 / (high - low);
    auto mix = [&](double fl, double fr, double jump) {
        return (high * fl - low * fr + low * high * jump) * scale;
    };
    return {mix(l.along, r.along, r.density - l.density),
            mix(l.along * ul + pl, r.along * ur + pr, r.along - l.along),
            mix(l.across * ul, r.across * ur, r.across - l.across),
            mix(ul * (l.energy + pl), ur * (r.energy + pr), r.energy - l.energy)};
}

// One sweep along x of a split Godunov scheme for Euler's equations.
KERNEL euler_hll_sweep(const Gas *in, Gas *out, int nx, int ny, double ratio)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= nx - 1 || y >= ny)
        return;
    const int i = y * nx + x;
    const Gas c = in[i], w = hll_flux(in[i - 1], c), e = hll_flux(c, in[i + 1]);
    out[i] = {c.density - ratio * (e.density - w.density), c.along - ratio * (e.along - w.along),
              c.across - ratio * (e.across - w.across), c.energy - ratio * (e.energy - w.energy)};
}

// Phase separation on a torus: the chemical potential of a tile, then its Laplacian.
KERNEL cahn_hilliard(const double *in, double *out, int nx, int ny, double gamma, double dt)
{
    __shared__ double c[20][36], mu[18][34];
    const int t = threadIdx.y * 32 + threadIdx.x, x0 = blockIdx.x * 32, y0 = blockIdx.y * 16;
    for (int i = t; i < 720; i += 256)
        c[i / 36][i % 36] = in[(y0 + i / 36 - 2 + ny) % ny * nx + (x0 + i % 36 - 2 + nx) % nx];
    __syncthreads();
    for (int i = t; i < 612; i += 256) {
        const int y = i / 34 + 1, x = i % 34 + 1;
        const double v = c[y][x];
        mu[y - 1][x - 1] =
            v * v * v - v - gamma * (c[y - 1][x] + c[y + 1][x] + c[y][x - 1] + c[y][x + 1] - 4 * v);
    }
    __syncthreads();
    for (int y = threadIdx.y + 1, x = threadIdx.x + 1; y <= 16; y += 8)
        out[(y0 + y - 1) * nx + x0 + x - 1] =
            c[y + 1][x + 1] +
            dt * (mu[y - 1][x] + mu[y + 1][x] + mu[y][x - 1] + mu[y][x + 1] - 4 * mu[y][x]);
}

// Lifts a parcel up each column, condensing by Newton's method, and sums its buoyancy.
KERNEL moist_ascent(const double *temperature, const double *humidity, double *energy, int columns,
                    int levels)
{
    const int i = THREAD;
    if (i >= columns)
        return;
    double t = temperature[i], q = humidity[i], p = 1e5, sum = 0;
    for (int k = 1; k < levels; k++) {
        const double above = 1e5 * (1 - 0.6 * k / levels);
        t *= pow(above / p, 0.286);
        p = above;
        for (int round = 0; round < 6; round++) {
            const double e = 611.2 * exp(17.67 * (t - 273.15) / (t - 29.65)),
                         saturated = 0.622 * e / (p - e);
            if (q - saturated < 1e-6)
                break;
            const double condensed = (q - saturated) / (1 + 1.35e7 * saturated / (t * t));
            q -= condensed;
            t += 2488 * condensed;
        }
        const double around = temperature[k * columns + i] - 50.0 * k / levels;
        sum += fmax(0.0, 9.81 * (t * (1 + 0.61 * q) - around) / around);
    }
    energy[i] = sum;
}

static __device__ float3 operator-(float3 a, float3 b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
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

// Periodic torsions along chains. Forces add up in fixed point, so in any order.
KERNEL torsion_forces(const float3 *position, const uchar4 *steps, const float3 *types,
                      unsigned long long *force, int count, int atoms)
{
    for (int i = THREAD; i < count; i += gridDim.x * blockDim.x) {
        const uchar4 step = steps[i];
        const int a = i / 3, b = a + step.x, c = b + step.y, d = c + step.z;
        const float3 f = position[a] - position[b], g = position[b] - position[c],
                     h = position[d] - position[c];
        const float3 m = cross(f, g), n = cross(h, g), type = types[step.w];
        const float length = sqrtf(dot(g, g)),
                    angle = atan2f(dot(cross(n, m), g) / length, dot(m, n));
        const float slope = -type.x * type.y * sinf(type.y * angle - type.z);
        const float3 fa = slope * length / dot(m, m) * m, fd = -slope * length / dot(n, n) * n;
        const float3 shift = -dot(f, g) / dot(g, g) * fa - dot(h, g) / dot(g, g) * fd;
        auto add = [&](int atom, float3 v) {
            atomicAdd(force + atom, (long long)(v.x * 0x1p32f));
            atomicAdd(force + atoms + atom, (long long)(v.y * 0x1p32f));
            atomicAdd(force + 2 * atoms + atom, (long long)(v.z * 0x1p32f));
        };
        add(a, fa);
        add(b, -1 * shift - fa);
        add(c, shift - fd);
        add(d, fd);
    }
}

// The three-body energy of Stillinger and Weber, over the neighbours inside the cut-off.
KERNEL three_body_energy(const float3 *position, const short *neighbour, float *energy, int atoms,
                         int listed, float cutoff)
{
    const int i = THREAD;
    if (i >= atoms)
        return;
    float3 direction[24];
    float decay[24], sum = 0;
    int near = 0;
    for (int j = 0; j < listed; j++) {
        const float3 d = position[(i + neighbour[j * atoms + i]) % atoms] - position[i];
        const float r = sqrtf(dot(d, d));
        if (r < cutoff && near < 24) {
            direction[near] = 1 / r * d;
            decay[near++] = expf(1.2f / (r - cutoff));
        }
    }
    for (int j = 0; j < near; j++)
        for (int k = j + 1; k < near; k++) {
            const float bend = dot(direction[j], direction[k]) + 1.0f / 3;
            sum += 21 * decay[j] * decay[k] * bend * bend;
        }
    energy[i] = sum;
}

// An up-and-out call under Heston's stochastic volatility.
KERNEL heston_barrier(const unsigned long long *seeds, double *total, int paths, int steps,
                      float barrier)
{
    float payoff = 0;
    if (THREAD < paths) {
        unsigned long long state = seeds[THREAD];
        auto uniform = [&] {
            state = state * 6364136223846793005ull + 1442695040888963407ull;
            return ((unsigned)(state >> 40) + 1) * 0x1p-24f;
        };
        const float dt = 1.0f / steps;
        float price = 100, variance = 0.04f;
        for (int t = 0; t < steps && price < barrier; t++) {
            float s, c;
            const float radius = sqrtf(-2 * logf(uniform())), v = fmaxf(variance, 0),
                        spread = sqrtf(v * dt) * radius;
            sincospif(2 * uniform(), &s, &c);
            price *= expf((0.03f - v / 2) * dt + spread * c);
            variance += 1.5f * (0.04f - v) * dt + 0.3f * spread * (0.714f * s - 0.7f * c);
        }
        payoff = price < barrier ? fmaxf(price - 100, 0) : 0;
    }
    payoff = warp_sum(payoff);
    if (LANE == 0)
        atomicAdd(total, (double)payoff);
}
