// Models of rock, brittle plates, the atmosphere and crystals.
#include "../common.cuh"

// Advection by a discontinuous Galerkin method: the volume term of elements of 6 x 6 x 6 nodes.
KERNEL galerkin_volume(const double *__restrict__ u, const double *__restrict__ velocity,
                       const double *__restrict__ derivative, const double *__restrict__ jacobian,
                       double *rate)
{
    __shared__ double flux[3][6][6][6], d[6][6];
    const int i = threadIdx.x, j = threadIdx.y, k = threadIdx.z, node = (k * 6 + j) * 6 + i;
    if (k == 0)
        d[j][i] = derivative[node];
    const double own = u[blockIdx.x * 216 + node];
    for (int a = 0; a < 3; a++)
        flux[a][k][j][i] = own * velocity[(blockIdx.x * 3 + a) * 216 + node];
    __syncthreads();
    double sum = 0;
    for (int m = 0; m < 6; m++)
        sum += d[i][m] * flux[0][k][j][m] + d[j][m] * flux[1][k][m][i] + d[k][m] * flux[2][m][j][i];
    rate[blockIdx.x * 216 + node] = -sum / jacobian[blockIdx.x];
}

// Water displaces oil in porous rock: an upwind step of the saturation.
KERNEL reservoir_saturation(const double *pressure, const float *permeability, const float *water,
                            float *next, int nx, int ny, int nz, float dt)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y,
              z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz)
        return;
    const int i = (z * ny + y) * nx + x;
    const double p = pressure[i];
    const float k = permeability[i], s = water[i];
    float inflow = 0;
    const auto face = [&](int other, float head) {
        const float drop = float(pressure[other] - p) + head, theirs = permeability[other];
        const float mobile = fmaxf((drop > 0 ? water[other] : s) - 0.2f, 0);
        inflow += 2 * k * theirs / (k + theirs) * mobile * mobile * drop;
    };
    if (x > 0)
        face(i - 1, 0);
    if (x + 1 < nx)
        face(i + 1, 0);
    if (y > 0)
        face(i - nx, 0);
    if (y + 1 < ny)
        face(i + nx, 0);
    if (z > 0)
        face(i - nx * ny, 0.1f);
    if (z + 1 < nz)
        face(i + nx * ny, -0.1f);
    next[i] = __saturatef(s + dt * inflow);
}

// Peridynamics on a lattice: a bit for each of a point's 28 bonds says that it is whole.
KERNEL peridynamic_plate(const float2 *__restrict__ moved, const unsigned *bonds, float2 *force,
                         unsigned *new_bonds, int w, int h, float limit)
{
    const int x = THREAD + 3, y = blockIdx.y * blockDim.y + threadIdx.y + 3, i = y * w + x;
    if (x >= w - 3 || y >= h - 3)
        return;
    const float2 own = moved[i];
    float2 sum = {};
    unsigned whole = bonds[i], bit = 1;
#pragma unroll
    for (int dy = -3; dy <= 3; dy++)
#pragma unroll
        for (int dx = -3; dx <= 3; dx++) {
            if (dx * dx + dy * dy > 9 || (dx == 0 && dy == 0))
                continue;
            if (whole & bit) {
                const float2 other = moved[i + dy * w + dx];
                const float ex = dx + other.x - own.x, ey = dy + other.y - own.y;
                const float length = sqrtf(ex * ex + ey * ey);
                const float stretch = length * (1 / sqrtf(dx * dx + dy * dy)) - 1;
                const float pull = __fdividef(stretch, length);
                if (stretch > limit)
                    whole &= ~bit;
                else
                    sum.x += pull * ex, sum.y += pull * ey;
            }
            bit *= 2;
        }
    force[i] = sum, new_bonds[i] = whole;
}

// Sunlight in columns of 30 layers, by the two-stream adding method: up for albedos, then down.
KERNEL two_stream_columns(const float *depth, const float *scattering, const float *ground,
                          float *net_flux, int columns)
{
    constexpr int LAYERS = 30;
    const int c = THREAD;
    if (c >= columns)
        return;
    float albedo[LAYERS + 1], passed[LAYERS];
    albedo[LAYERS] = ground[c];
    for (int l = LAYERS - 1; l >= 0; l--) {
        const float omega = scattering[l * columns + c];
        const float g1 = 2 - 1.7f * omega, g2 = 0.3f * omega, k = sqrtf(g1 * g1 - g2 * g2);
        const float e = expf(-k * depth[l * columns + c]);
        const float scale = 1 / (k + g1 + (k - g1) * e * e);
        const float reflect = g2 * (1 - e * e) * scale, transmit = 2 * k * e * scale;
        passed[l] = transmit / (1 - reflect * albedo[l + 1]);
        albedo[l] = reflect + transmit * passed[l] * albedo[l + 1];
    }
    float down = 1361;
    for (int l = 0; l < LAYERS; l++) {
        net_flux[l * columns + c] = down * (1 - albedo[l]);
        down *= passed[l];
    }
}

// A crystal's structure factor for each reflection. An atom is a place and a scattering power.
KERNEL structure_factors(const float4 *atoms, const char4 *reflections, float2 *factors,
                         int atom_count, int n)
{
    __shared__ float4 tile[128];
    const int r = THREAD;
    const char4 index = reflections[min(r, n - 1)];
    const float h = 2 * index.x, k = 2 * index.y, l = 2 * index.z;
    float2 sum = {};
    for (int first = 0; first < atom_count; first += 128) {
        tile[threadIdx.x] =
            first + threadIdx.x < atom_count ? atoms[first + threadIdx.x] : float4{};
        __syncthreads();
#pragma unroll 4
        for (int a = 0; a < 128; a++) {
            float sine, cosine;
            sincospif(h * tile[a].x + k * tile[a].y + l * tile[a].z, &sine, &cosine);
            sum.x += tile[a].w * cosine, sum.y += tile[a].w * sine;
        }
        __syncthreads();
    }
    const float thermal = expf(-1e-4f * (h * h + k * k + l * l));
    if (r < n)
        factors[r] = {thermal * sum.x, thermal * sum.y};
}
