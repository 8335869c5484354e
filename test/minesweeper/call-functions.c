/* For each board, row and column on standard input, prints what each function makes of them. */
#include <stdio.h>
#include <string.h>

#include "minesweeper.h"

static void show(int result, Board board) {
    printf("%d", result);
    for (int cell = 0; cell < SIZE * SIZE; cell++) printf(",%d", board[cell / SIZE][cell % SIZE]);
    printf("\n");
}

int main(void) {
    Board given, board;
    int row, column;
    while (scanf("%d %d", &row, &column) == 2) {
        for (int cell = 0; cell < SIZE * SIZE; cell++) {
            if (scanf("%d", &given[cell / SIZE][cell % SIZE]) != 1) return 1;
        }
        memcpy(board, given, sizeof board);
        show(countAdjacentBombs(board, row, column), board);
        show(checkVictory(board), board);
        show(play(board, row, column), board);
        memcpy(board, given, sizeof board);
        revealAdjacentCells(board, row, column);
        show(0, board);
        initializeBoard(board);
        show(0, board);
    }
    return 0;
}
