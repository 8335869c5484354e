/* Minesweeper in C: the reference for asm/minesweeper/. minesweeper.ts is a line-for-line port. */
#ifndef MINESWEEPER_H
#define MINESWEEPER_H

enum { SIZE = 8, BOMB_COUNT = 10 };

/* Any other cell is open, and holds the number of bombs around it. */
enum { HIDDEN = -2, BOMB = -1 };

typedef int Board[SIZE][SIZE];

int isOnBoard(int row, int column);
void initializeBoard(Board board);
void placeBombs(Board board);
int countAdjacentBombs(Board board, int row, int column);
void revealAdjacentCells(Board board, int row, int column);
int checkVictory(Board board);
int play(Board board, int row, int column);
void printBoard(Board board, int showBombs);

#endif
