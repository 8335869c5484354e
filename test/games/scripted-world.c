/* Replaces rand() and time(), so that a test can supply the draws, as digits in DRAWS. Each look at the clock is 7 s later. */
#include <stdlib.h>
#include <time.h>

int rand(void) {
    static int taken;
    return getenv("DRAWS")[taken++] - '0';
}

time_t time(time_t *unused) {
    static time_t now;
    (void)unused;
    return now += 7;
}
