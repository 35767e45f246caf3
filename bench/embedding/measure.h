// measure.h: what the two programs that measure embedding costs share. Each prints lines of `NAME VALUE`.
#pragma once

#include <cstdio>
#include <ctime>
#include <fstream>

#include <unistd.h>

constexpr char one_line_script[] = "JSON.stringify([1,2,3].map(x => x * 2)).length";
constexpr char increment_script[] = "x => x + 1";
constexpr char host_loop_script[] =
    "n => { let sum = 0; for (let i = 0; i < n; i++) sum = add(sum, 1); return sum; }";
constexpr int live_isolates = 200;

inline double cpu_nanoseconds()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

inline double resident_kilobytes()
{
    double size = 0, pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1024;
}

// `batch(count)` does the job `count` times. Prints the nanoseconds for one, in the best of some batches,
// each long enough to include its share of collections.
template <class Batch> void measure(const char *name, Batch batch)
{
    auto time = [&](int count) {
        double start = cpu_nanoseconds();
        batch(count);
        return cpu_nanoseconds() - start;
    };
    int count = 16;
    while (time(count) < 5e7)
        count *= 2;
    double best = time(count);
    for (int round = 0; round < 4; round++)
        best = std::min(best, time(count));
    printf("%s %.1f\n", name, best / count);
}
