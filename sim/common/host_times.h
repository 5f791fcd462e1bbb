/* Where the host's time goes, for `bench`. */
#pragma once

#include <time.h>

/* CPU seconds of one thread in detailed mode's windows, and those of them that other threads could
 * have taken. */
typedef struct {
    double all_s, shared_s;
} HostTimes;

/* The calling thread's CPU time; 0 if nobody asks, since reading it is a system call. */
static inline double host_seconds(const HostTimes *times)
{
    struct timespec now = {0};
    if (times)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
