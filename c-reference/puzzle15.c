// The 15-puzzle, as asm/puzzle15.asm plays it.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 4, TILES = 16, GAP = 0, MOST_GAMES = 10, LEAST_BET = 40, MOST_BET = 200 };

typedef struct {
  int points, moves, bet, seconds;
} Record;

static const int starts[MOST_GAMES][TILES] = {
    {2, 7, 4, 11, 1, 3, 9, 12, 5, 10, 0, 15, 13, 14, 8, 6},
    {1, 9, 2, 3, 13, 5, 6, 4, 15, 7, 8, 10, 0, 14, 12, 11},
    {5, 1, 4, 11, 10, 2, 3, 8, 0, 14, 13, 12, 7, 9, 6, 15},
    {6, 10, 11, 0, 1, 14, 7, 2, 9, 8, 4, 3, 13, 5, 15, 12},
    {1, 11, 3, 6, 5, 10, 2, 7, 9, 12, 14, 15, 13, 8, 4, 0},
    {2, 15, 4, 8, 1, 14, 9, 3, 5, 0, 12, 11, 13, 6, 10, 7},
    {6, 5, 0, 7, 2, 11, 4, 3, 9, 1, 15, 8, 13, 12, 10, 14},
    {11, 9, 6, 3, 0, 5, 7, 4, 2, 1, 14, 10, 13, 12, 8, 15},
    {2, 7, 6, 9, 12, 4, 11, 3, 1, 10, 0, 8, 5, 13, 14, 15},
    {11, 6, 4, 0, 2, 1, 3, 14, 5, 9, 15, 8, 10, 7, 12, 13},
};

static int board[TILES];
static Record history[MOST_GAMES];
static int games;

static void dealBoard(void) {
  static bool wasDealt[MOST_GAMES];
  int index;
  do index = rand() % MOST_GAMES;
  while (wasDealt[index]);
  wasDealt[index] = true;
  memcpy(board, starts[index], sizeof board);
}

// Moves the tile that is so many rows and columns from the gap into it, if there is one.
static bool slide(int rows, int columns) {
  int gap = 0;
  while (board[gap] != GAP) gap++;
  int row = gap / SIDE + rows, column = gap % SIDE + columns;
  if (row < 0 || row >= SIDE || column < 0 || column >= SIDE) return false;
  board[gap] = board[row * SIDE + column];
  board[row * SIDE + column] = GAP;
  return true;
}

static bool isSolved(void) {
  for (int tile = 1; tile < TILES; tile++)
    if (board[tile - 1] != tile) return false;
  return true;
}

static int pointsFor(int moves, int bet) {
  return moves < bet - 10 ? 1500 : moves < bet ? 1200 : moves == bet ? 1000 : moves <= bet + 10 ? 500 : 0;
}

static void printBoard(void) {
  putchar('\n');
  for (int cell = 0; cell < TILES; cell++) {
    if (board[cell] == GAP) printf("  .");
    else printf("%3d", board[cell]);
    if (cell % SIDE == SIDE - 1) putchar('\n');
  }
  putchar('\n');
}

static void printHistory(void) {
  printf("\n    Game  Points   Moves     Bet Seconds\n");
  for (int i = 0; i < games; i++)
    printf("%8d%8d%8d%8d%8d\n", i + 1, history[i].points, history[i].moves, history[i].bet, history[i].seconds);
  putchar('\n');
}

// An arrow key arrives as three: escape, '[' and a letter from A to D.
static int readKey(void) {
  int key;
  do {
    key = getchar();
    if (key == '\033' && (key = getchar()) == '[' && (key = getchar()) >= 'A' && key <= 'D') key = "wsda"[key - 'A'];
    if (key == EOF) exit(EXIT_FAILURE);
  } while (key <= ' ');
  putchar('\n');
  return tolower(key);
}

static int askBet(void) {
  for (;;) {
    char line[256], extra;
    int bet;
    printf("In how many moves will you solve it (40 to 200)? ");
    if (scanf(" %255[^\n]", line) != 1) exit(EXIT_FAILURE);
    if (sscanf(line, "%9d %c", &bet, &extra) == 1 && bet >= LEAST_BET && bet <= MOST_BET) return bet;
  }
}

static bool askAgain(void) {
  for (;;) {
    printf("Play again (y or n)? ");
    int key = readKey();
    if (key == 'y' || key == 's' || key == 'n') return key != 'n';
  }
}

static void playGame(Record *game) {
  printBoard();
  while (!isSolved()) {
    printf("Move %d: ", game->moves + 1);
    int key = readKey();
    if (key == 'q') {
      puts("You gave up.");
      return;
    }
    if (!strchr("wasd", key)) puts("The keys are w, a, s, d and q.");
    else if (!slide((key == 'w') - (key == 's'), (key == 'a') - (key == 'd'))) puts("No tile can slide that way.");
    else {
      game->moves++;
      printBoard();
    }
  }
  puts("Solved!");
  game->points = pointsFor(game->moves, game->bet);
}

int main(void) {
  srand((unsigned)time(NULL));
  puts("THE 15-PUZZLE\nPut the tiles in order, with the gap last.");
  puts("w, a, s and d slide a tile up, left, down and right. q gives up.");
  do {
    Record *game = &history[games++];
    dealBoard();
    printBoard();
    game->bet = askBet();
    time_t started = time(NULL);
    playGame(game);
    game->seconds = (int)(time(NULL) - started);
    printHistory();
  } while (games < MOST_GAMES && askAgain());
  puts("\nThanks for playing.");
  printHistory();
}
