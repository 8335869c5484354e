// BuscaMinas, as asm/buscaminas.asm plays it. Rows and columns count from 0, except where they are typed.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ROWS
#define ROWS 10
#endif
#ifndef COLUMNS
#define COLUMNS 10
#endif

enum { HIDDEN = -2, MINE = -1, SHOWN_MINE = 9 };

typedef struct Node {
  int row, column;
  struct Node *next;
} Node;

static int board[ROWS][COLUMNS];
static Node *pending;

static bool isOnBoard(int row, int column) { return row >= 0 && row < ROWS && column >= 0 && column < COLUMNS; }

static int countMines(int row, int column) {
  int mines = 0;
  for (int i = row - 1; i <= row + 1; i++)
    for (int j = column - 1; j <= column + 1; j++) mines += isOnBoard(i, j) && board[i][j] == MINE;
  return mines;
}

static void uncoverOne(int row, int column) {
  if (!isOnBoard(row, column) || board[row][column] != HIDDEN) return;
  board[row][column] = countMines(row, column);
  if (board[row][column] != 0) return;
  Node *node = malloc(sizeof *node);
  *node = (Node){row, column, pending};
  pending = node;
}

static void uncover(int row, int column) {
  uncoverOne(row, column);
  while (pending) {
    Node zero = *pending;
    free(pending);
    pending = zero.next;
    for (int n = 8; n >= 0; n--) uncoverOne(zero.row + n / 3 - 1, zero.column + n % 3 - 1);
  }
}

static bool isCleared(void) {
  for (int cell = 0; cell < ROWS * COLUMNS; cell++)
    if (board[cell / COLUMNS][cell % COLUMNS] == HIDDEN) return false;
  return true;
}

// Uncovers every cell that has this value.
static void show(int covered) {
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++)
      if (board[row][column] == covered) board[row][column] = covered == MINE ? SHOWN_MINE : countMines(row, column);
}

static void printBoard(void) {
  putchar('\n');
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) putchar("..012345678o"[board[row][column] - HIDDEN]);
    putchar('\n');
  }
}

static void layMines(bool plan[ROWS][COLUMNS]) {
  for (int row = 0; row < ROWS; row++)
    for (int column = 0; column < COLUMNS; column++) board[row][column] = plan[row][column] ? MINE : HIDDEN;
}

static bool readPlan(FILE *file, bool plan[ROWS][COLUMNS]) {
  int count, row, column;
  char extra;
  if (fscanf(file, "%9d", &count) != 1 || count < 0) return false;
  while (count-- > 0) {
    if (fscanf(file, "%9d %9d", &row, &column) != 2 || !isOnBoard(row - 1, column - 1)) return false;
    plan[row - 1][column - 1] = true;
  }
  return fscanf(file, " %c", &extra) != 1;
}

static void loadMines(const char *name) {
  bool plan[ROWS][COLUMNS] = {0};
  FILE *file = fopen(name, "r");
  if (!file) {
    fputs("The mine file cannot be opened.\n", stderr);
    return;
  }
  if (readPlan(file, plan)) layMines(plan);
  else fputs("The mine file must hold a count, and then that many rows and columns, all on the board.\n", stderr);
  fclose(file);
}

// Each of the next two returns whether the game goes on.
static bool dig(int row, int column) {
  if (!isOnBoard(row, column)) {
    fputs("That cell is not on the board. Rows and columns count from 1.\n", stderr);
    return true;
  }
  if (board[row][column] == MINE) {
    puts("BOOOOOOOOOOM!");
    show(MINE);
    return false;
  }
  uncover(row, column);
  if (!isCleared()) return true;
  puts("GANASTE!!!!!");
  return false;
}

static bool doCommand(void) {
  char line[1100], extra;
  int row, column;
  if (scanf(" %1099[^\n]", line) != 1) strcpy(line, "q");
  for (size_t end = strlen(line); end > 0 && (unsigned char)line[end - 1] <= ' ';) line[--end] = '\0';

  if (sscanf(line, "d %9d %9d %c", &row, &column, &extra) == 2 && row >= 0 && column >= 0)
    return dig(row - 1, column - 1);
  if (strcmp(line, "q") == 0) {
    show(HIDDEN);
    show(MINE);
    return false;
  }
  if (line[0] == 'm' && (line[1] == ' ' || line[1] == '\t')) loadMines(line + 1 + strspn(line + 1, " \t"));
  else fputs("The commands are: m FILE, d ROW COLUMN, and q.\n", stderr);
  return true;
}

int main(void) {
  printf("BUSCAMINAS ANCHO:%d ALTO:%d\n", COLUMNS, ROWS);
  layMines((bool[ROWS][COLUMNS]){0});
  do printBoard();
  while (doCommand());
  printBoard();
}
