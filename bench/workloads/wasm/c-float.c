// Floating-point work: bodies under gravity, a product of matrices, and the Mandelbrot set.
#include "kernel.h"

enum { BODIES = 64, ORDER = 256, SIDE = 700 };

static struct {
    double place[3], speed[3], mass;
} bodies[BODIES];
static float left[ORDER][ORDER], right[ORDER][ORDER], product[ORDER][ORDER];

static void attract(int i, int j)
{
    double gap[3], square = 0.01;
    for (int k = 0; k < 3; k++) {
        gap[k] = bodies[i].place[k] - bodies[j].place[k];
        square += gap[k] * gap[k];
    }
    double pull = 0.001 / (square * __builtin_sqrt(square));
    for (int k = 0; k < 3; k++) {
        bodies[i].speed[k] -= gap[k] * bodies[j].mass * pull;
        bodies[j].speed[k] += gap[k] * bodies[i].mass * pull;
    }
}

static uint32_t orbit(int steps)
{
    for (int i = 0; i < BODIES; i++) {
        bodies[i].mass = 1 + next_random() % 9;
        for (int k = 0; k < 3; k++)
            bodies[i].place[k] = next_random() % 1000 / 10.0;
    }
    while (steps--) {
        for (int i = 0; i < BODIES; i++)
            for (int j = 0; j < i; j++)
                attract(i, j);
        for (int i = 0; i < BODIES; i++)
            for (int k = 0; k < 3; k++)
                bodies[i].place[k] += bodies[i].speed[k] * 0.001;
    }
    return (uint32_t)(int32_t)(bodies[0].place[0] * 1e6);
}

static uint32_t multiply(void)
{
    for (int i = 0; i < ORDER * ORDER; i++) {
        left[i / ORDER][i % ORDER] = next_random() % 100 / 8.0F;
        right[i / ORDER][i % ORDER] = next_random() % 100 / 16.0F;
    }
    for (int i = 0; i < ORDER; i++)
        for (int k = 0; k < ORDER; k++)
            for (int j = 0; j < ORDER; j++)
                product[i][j] += left[i][k] * right[k][j];
    return (uint32_t)product[next_random() % ORDER][next_random() % ORDER];
}

static uint32_t escape_time(double cx, double cy)
{
    uint32_t time = 0;
    for (double x = 0, y = 0; time < 400 && x * x + y * y <= 4; time++) {
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return time;
}

RUN
{
    uint32_t sum = orbit(20000);
    for (int round = 0; round < 25; round++)
        sum = mix(sum, multiply());
    for (int i = 0; i < SIDE * SIDE; i++)
        sum = mix(sum, escape_time(i % SIDE * 2.5 / SIDE - 2, i / SIDE * 2.5 / SIDE - 1.25));
    return sum;
}
