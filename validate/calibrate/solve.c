#include "validate/calibrate/solve.h"

#include <math.h>

enum { MAX_TRIES = 12, MAX_FACTOR = 4 };

#define GOOD_ENOUGH 0.003

typedef struct {
    double value, error;
} Point;

/* Rounds to three digits, or to a whole number, and clamps to the range. */
static double tidy(Unknown unknown, double value)
{
    double unit = unknown.whole || value <= 0 ? 1 : pow(10, floor(log10(value)) - 2);
    return fmin(fmax(round(value / unit) * unit, unknown.low), unknown.high);
}

static bool was_tried(const Point *points, unsigned count, double value)
{
    for (unsigned i = 0; i < count; i++)
        if (points[i].value == value)
            return true;
    return false;
}

/* The secant's second point: the nearest whose error has the other sign, else the nearest. */
static Point partner(const Point *points, unsigned count, Point best)
{
    Point found = best;
    double least = INFINITY;
    for (unsigned i = 0; i < count; i++) {
        double distance = fabs(points[i].value - best.value);
        if (points[i].error * best.error > 0)
            distance *= 1e6;
        if (points[i].error != best.error && distance < least) {
            least = distance;
            found = points[i];
        }
    }
    return found;
}

/* The secant method. While the error is flat, it tries ever wider steps to either side. */
static double next_value(Unknown unknown, const Point *points, unsigned count, Point best)
{
    Point other = partner(points, count, best);
    double step = unknown.whole || best.value <= 0 ? fmax(1, best.value / 4) : best.value / 4;
    if (fabs(other.error - best.error) < GOOD_ENOUGH / 3 && other.error * best.error >= 0)
        return best.value + step * (count % 2 ? count : -(double)count / 2);
    double value =
        best.value - best.error * (other.value - best.value) / (other.error - best.error);
    value = fmax(fmin(value, MAX_FACTOR * (best.value + step)), best.value / MAX_FACTOR);
    if (other.error * best.error < 0 && was_tried(points, count, tidy(unknown, value)))
        return (best.value + other.value) / 2;
    return value;
}

Solution solve(Unknown unknown, double (*error_at)(void *context, double value), void *context)
{
    Point points[MAX_TRIES] = {{unknown.first, error_at(context, unknown.first)}};
    Point first = points[0], best = first;
    bool first_stands = fabs(first.error) <= unknown.noise;
    bool matters = first_stands && unknown.sure_to_matter;
    for (unsigned count = 1, tries = 1; tries < MAX_TRIES && !isnan(best.error); tries++) {
        if (matters && (first_stands || fabs(best.error) <= GOOD_ENOUGH))
            break;
        double value = tidy(unknown, next_value(unknown, points, count, best));
        if (was_tried(points, count, value) && matters)
            break;
        Point point = points[count++] =
            (Point){value, value == best.value ? best.error : error_at(context, value)};
        matters |= fabs(point.error - first.error) > GOOD_ENOUGH;
        if (isnan(point.error) || (!first_stands && fabs(point.error) < fabs(best.error)))
            best = point;
    }
    /* Ignore tiny gains, or repeated calibration would drift along an error that stays. */
    const double tiny =
        fabs(best.error) <= GOOD_ENOUGH ? GOOD_ENOUGH : fmax(GOOD_ENOUGH, 2 * unknown.noise);
    if (fabs(first.error) - fabs(best.error) < tiny)
        best = first;
    return (Solution){best.value, best.error, first.error, matters};
}
