/* Replaces the C library's rand(), so that a test can supply the draws on standard input. */
#include <stdio.h>
#include <stdlib.h>

int rand(void) {
    int draw;
    if (scanf("%d", &draw) != 1) exit(EXIT_FAILURE);
    return draw;
}
