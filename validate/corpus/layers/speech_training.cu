// Losses, gradients and updates for training speech models.
#include "../common.cuh"

#include <cuda_bf16.h>

// The forward variables of connectionist temporal classification, a block to an utterance.
KERNEL ctc_forward(const float *log_p, const int *labels, const int *lengths, float *alpha,
                   int frames, int symbols)
{
    __shared__ float row[2][130];
    const int s = threadIdx.x, states = 2 * lengths[blockIdx.x] + 1;
    labels += blockIdx.x * 64;
    const int symbol = s % 2 ? labels[s / 2] : 0;
    const bool skips = s % 2 && s > 1 && labels[s / 2 - 1] != symbol;
    row[0][s + 2] = s == 0 ? 0 : -1e30f;
    if (s < 2)
        row[0][s] = row[1][s] = -1e30f;
    for (int t = 0; t < frames; t++) {
        __syncthreads();
        if (s < states) {
            const float *old = row[t % 2] + s;
            const float a = old[2], b = old[1], c = skips ? old[0] : -1e30f,
                        top = fmaxf(a, fmaxf(b, c));
            const int frame = t * gridDim.x + blockIdx.x;
            const float next = top + logf(expf(a - top) + expf(b - top) + expf(c - top)) +
                               log_p[frame * symbols + symbol];
            alpha[frame * 128 + s] = row[1 - t % 2][s + 2] = next;
        }
    }
}

KERNEL gru_backward(const float *upstream, const float *saved, float *to_input, float *to_hidden,
                    float *to_state, int batch, int width)
{
    const int i = THREAD;
    if (i >= batch * width)
        return;
    const int b = i / width, j = i % width;
    const float *mine = saved + b * 5 * width + j;
    const float reset = mine[0], update = mine[width], fresh = mine[2 * width],
                state = mine[3 * width], recurrent = mine[4 * width];
    const float g = upstream[i], d_fresh = g * (1 - update) * (1 - fresh * fresh);
    const float d_update = g * (state - fresh) * update * (1 - update),
                d_reset = d_fresh * recurrent * reset * (1 - reset);
    const int at = b * 3 * width + j;
    to_input[at] = to_hidden[at] = d_reset;
    to_input[at + width] = to_hidden[at + width] = d_update;
    to_input[at + 2 * width] = d_fresh;
    to_hidden[at + 2 * width] = d_fresh * reset;
    to_state[i] = g * update;
}

// The second moment is the product of a row's and a column's factors.
KERNEL adafactor_step(float *weight, __nv_bfloat16 *rounded, const __nv_bfloat16 *gradient,
                      const float *by_row, const float *by_column, float *update_norm, int columns,
                      float rate)
{
    float squares = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) {
        const int at = blockIdx.x * columns + c;
        const float update =
            __bfloat162float(gradient[at]) * rsqrtf(by_row[blockIdx.x] * by_column[c] + 1e-30f);
        squares += update * update;
        weight[at] -= rate * update;
        rounded[at] = __float2bfloat16(weight[at]);
    }
    squares = warp_sum(squares);
    if (LANE == 0)
        atomicAdd(update_norm, squares);
}

// The Kullback-Leibler divergence of a student from its teacher, and its gradient. A warp to a row.
KERNEL distil_loss(const half *student, const half *teacher, half *gradient, float *loss, int rows,
                   int classes, float temperature)
{
    const int row = THREAD / 32;
    if (row >= rows)
        return;
    student += row * classes;
    teacher += row * classes;
    const float scale = 1 / temperature;
    float s_total = 0, t_total = 0, sum = 0;
    for (int c = LANE; c < classes; c += 32) {
        s_total += __expf(scale * (float)student[c]);
        t_total += __expf(scale * (float)teacher[c]);
    }
    const float s_log = logf(warp_sum(s_total)), t_log = logf(warp_sum(t_total));
    for (int c = LANE; c < classes; c += 32) {
        const float s = scale * (float)student[c] - s_log, t = scale * (float)teacher[c] - t_log;
        sum += __expf(t) * (t - s);
        gradient[row * classes + c] = temperature * (__expf(s) - __expf(t));
    }
    sum = warp_sum(sum);
    if (LANE == 0)
        loss[row] = sum * temperature * temperature;
}

// Makes 48 by 48 scores doubly stochastic, for a soft assignment.
KERNEL sinkhorn_assign(const float *scores, float *plan, int rounds)
{
    __shared__ float kernel[48][49], u[48], v[48];
    const int t = threadIdx.x;
    for (int i = t; i < 2304; i += blockDim.x)
        kernel[i / 48][i % 48] = expf(scores[blockIdx.x * 2304 + i]);
    if (t < 48)
        v[t] = 1;
    for (int step = 0; step < 2 * rounds; step++) {
        __syncthreads();
        if (t >= 48)
            continue;
        float sum = 0;
        if (step % 2 == 0) {
            for (int j = 0; j < 48; j++)
                sum += kernel[t][j] * v[j];
            u[t] = 1 / sum;
        } else {
            for (int j = 0; j < 48; j++)
                sum += kernel[j][t] * u[j];
            v[t] = 1 / sum;
        }
    }
    __syncthreads();
    for (int i = t; i < 2304; i += blockDim.x)
        plan[blockIdx.x * 2304 + i] = u[i / 48] * kernel[i / 48][i % 48] * v[i % 48];
}

// Log energies in 80 triangular bands, which widen with frequency, of 257 bins to a frame.
KERNEL mel_filterbank(const float2 *spectrum, float *out, int frames)
{
    __shared__ float power[4][257];
    __shared__ int edge[82];
    const int frame = blockIdx.x * 4 + threadIdx.y, band = threadIdx.x, t = threadIdx.y * 80 + band;
    if (t < 82)
        edge[t] = t + 15.3f * (powf(12.4f, t / 81.0f) - 1);
    for (int i = band; i < 257 && frame < frames; i += 80) {
        const float2 z = spectrum[frame * 257 + i];
        power[threadIdx.y][i] = z.x * z.x + z.y * z.y;
    }
    __syncthreads();
    if (frame >= frames)
        return;
    const int low = edge[band], peak = edge[band + 1], high = edge[band + 2];
    float sum = 0;
    for (int i = low + 1; i < high; i++)
        sum += power[threadIdx.y][i] *
               (i <= peak ? (float)(i - low) / (peak - low) : (float)(high - i) / (high - peak));
    out[frame * 80 + band] = log10f(fmaxf(sum, 1e-10f));
}
