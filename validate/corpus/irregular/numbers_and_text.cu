// Loops whose length the data decide: primes, yields, parsing, interpreting and aligning.
#include "../common.cuh"

// Miller and Rabin's test. Bases 2, 7 and 61 settle every number of 32 bits.
KERNEL test_primes(const unsigned *candidates, unsigned char *prime, int count)
{
    if (THREAD >= count)
        return;
    const unsigned n = candidates[THREAD] | 1, bases[3] = {2, 7, 61};
    const int twos = __ffs(n - 1) - 1;
    bool passes = n % 3 && n % 5 && n % 7 && n % 11;
    for (int b = 0; b < 3 && passes; b++) {
        unsigned long long x = 1, square = bases[b];
        for (unsigned e = (n - 1) >> twos; e; e >>= 1) {
            if (e & 1)
                x = x * square % n;
            square = square * square % n;
        }
        passes = x == 1 || x == n - 1;
        for (int r = 1; r < twos && !passes; r++) {
            x = x * x % n;
            passes = x == n - 1;
        }
    }
    prime[THREAD] = passes;
}

// Each loan's internal rate of return on irregular dates, by Newton's method.
KERNEL internal_rates(const int *payments, const double *amount, const short *gap,
                      const double *discount, double *rate, int loans, int slot)
{
    const int i = THREAD;
    if (i >= loans)
        return;
    double price = 0, r = 0.05;
    for (int k = 0; k < payments[i]; k++)
        price += discount[i] * amount[i * slot + k];
    for (int round = 0; round < 20; round++) {
        const double growth = log1p(r);
        double value = -price, slope = 0;
        for (int k = 0, day = 0; k < payments[i]; k++) {
            day += gap[i * slot + k];
            const double years = day / 365.0, worth = amount[i * slot + k] * exp(-growth * years);
            value += worth;
            slope -= years * worth;
        }
        const double step = value * (1 + r) / slope;
        r = fmax(r - step, -0.5);
        if (fabs(step) < 1e-9)
            break;
    }
    rate[i] = r;
}

// Reads the signed decimal fields of each line into columns.
KERNEL parse_fields(const char *text, const int *lengths, float *columns, int lines, int pitch,
                    int fields)
{
    const int line = THREAD;
    if (line >= lines)
        return;
    long long digits = 0;
    int field = 0, places = -1;
    bool negative = false;
    for (int i = 0; i < lengths[line] && field < fields; i++) {
        const char c = text[line * pitch + i];
        if (c >= '0' && c <= '9') {
            digits = digits % 100000000000000 * 10 + c - '0';
            places += places >= 0;
        } else if (c == '-') {
            negative = true;
        } else if (c == '.') {
            places = 0;
        } else if (c == ',') {
            columns[field++ * lines + line] =
                (negative ? -digits : digits) * exp10f(-max(places, 0));
            digits = 0;
            places = -1;
            negative = false;
        }
    }
}

// Genetic programming: a block interprets one program on every sample, with a ring for a stack.
KERNEL interpret_formulas(const unsigned char *programs, const float *features, const float *wanted,
                          float *error, int length, int samples)
{
    float sum = 0;
    for (int s = threadIdx.x; s < samples; s += blockDim.x) {
        float stack[8] = {}, top = 1;
        unsigned depth = 0;
        for (int pc = 0; pc < length; pc++) {
            const int op = programs[blockIdx.x * length + pc];
            switch (op) {
            case 0:
                top += stack[--depth % 8];
                break;
            case 1:
                top -= stack[--depth % 8];
                break;
            case 2:
                top *= stack[--depth % 8];
                break;
            case 3:
                top = stack[--depth % 8] / (1 + fabsf(top));
                break;
            case 4:
                top = tanhf(top);
                break;
            case 5:
                top = sqrtf(fabsf(top));
                break;
            case 6:
                top = cosf(top);
                break;
            case 7:
                top = log1pf(fabsf(top));
                break;
            default:
                stack[depth++ % 8] = top;
                top = features[(op - 8) * samples + s];
            }
        }
        sum += fabsf(top - wanted[s]);
    }
    sum = warp_sum(sum);
    if (LANE == 0)
        error[THREAD / 32] = sum;
}

// Dynamic time warping of a query against each window of a signal, given up once past a bound.
KERNEL warp_distance(const float *signal, const float *query, float *distance, int windows,
                     int length, float bound)
{
    const int first = THREAD;
    if (first >= windows)
        return;
    float band[14], least = 0;
    for (int k = 0; k < 14; k++)
        band[k] = k == 6 ? 0 : INFINITY;
    for (int i = 0; i < length && least < bound; i++) {
        float left = least = INFINITY;
        for (int k = 0; k < 13; k++) {
            const int j = i + k - 6;
            const float d = j >= 0 && j < length ? query[i] - signal[first + j] : INFINITY;
            band[k] = left = d * d + fminf(left, fminf(band[k], band[k + 1]));
            least = fminf(least, left);
        }
    }
    distance[first] = least < bound ? sqrtf(band[6]) : INFINITY;
}
