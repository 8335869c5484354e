/* The game around the functions:  cc c-reference/main.c c-reference/minesweeper.c -o minesweeper */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "minesweeper.h"

static int ask(const char *coordinate) {
    int value;
    printf("Enter the %s for the move: ", coordinate);
    if (scanf("%d", &value) != 1) exit(EXIT_FAILURE);
    return value;
}

int main(void) {
    Board board;
    const char *ending = NULL;
    srand((unsigned)time(NULL));
    initializeBoard(board);
    placeBombs(board);
    while (!ending) {
        printBoard(board, 0);
        int row = ask("row");
        int column = ask("column");
        if (!isOnBoard(row, column)) puts("Invalid move. Please try again.");
        else if (!play(board, row, column)) ending = "Oh no! You hit a bomb! Game over.";
        else if (checkVictory(board)) ending = "Congratulations! You won!";
    }
    puts(ending);
    printBoard(board, 1);
    return EXIT_SUCCESS;
}
