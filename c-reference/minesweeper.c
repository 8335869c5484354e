#include "minesweeper.h"

#include <stdio.h>
#include <stdlib.h>

int isOnBoard(int row, int column) {
    return row >= 0 && row < SIZE && column >= 0 && column < SIZE;
}

void initializeBoard(Board board) {
    for (int cell = 0; cell < SIZE * SIZE; cell++) board[cell / SIZE][cell % SIZE] = HIDDEN;
}

void placeBombs(Board board) {
    for (int left = BOMB_COUNT; left > 0;) {
        int row = rand() % SIZE;
        int column = rand() % SIZE;
        if (board[row][column] == BOMB) continue;
        board[row][column] = BOMB;
        left--;
    }
}

/* The 3 by 3 square includes the cell itself. */
int countAdjacentBombs(Board board, int row, int column) {
    int bombs = 0;
    for (int near = 0; near < 9; near++) {
        int i = row - 1 + near / 3, j = column - 1 + near % 3;
        if (isOnBoard(i, j) && board[i][j] == BOMB) bombs++;
    }
    return bombs;
}

static void openIfHidden(Board board, int row, int column) {
    if (!isOnBoard(row, column) || board[row][column] != HIDDEN) return;
    board[row][column] = countAdjacentBombs(board, row, column);
    if (board[row][column] == 0) revealAdjacentCells(board, row, column);
}

void revealAdjacentCells(Board board, int row, int column) {
    for (int near = 0; near < 9; near++) openIfHidden(board, row - 1 + near / 3, column - 1 + near % 3);
}

int checkVictory(Board board) {
    int closed = 0;
    for (int cell = 0; cell < SIZE * SIZE; cell++) closed += board[cell / SIZE][cell % SIZE] < 0;
    return closed <= BOMB_COUNT;
}

/* Returns 0 for a bomb, and 1 when the game goes on. */
int play(Board board, int row, int column) {
    openIfHidden(board, row, column);
    return board[row][column] != BOMB;
}

void printBoard(Board board, int showBombs) {
    printf("    ");
    for (int column = 0; column < SIZE; column++) printf(" %d ", column);
    printf("\n    ");
    for (int column = 0; column < SIZE; column++) printf("___");
    printf("\n");
    for (int row = 0; row < SIZE; row++) {
        printf("%d | ", row);
        for (int column = 0; column < SIZE; column++) {
            int cell = board[row][column];
            if (cell >= 0) printf(" %d ", cell);
            else printf(cell == BOMB && showBombs ? " * " : " # ");
        }
        printf("\n");
    }
}
