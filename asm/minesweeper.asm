# Minesweeper: find the 54 safe cells of an 8 by 8 board without opening any of its 10 bombs.
#
#     mips-run minesweeper.asm            (or open this file in MARS 4.5)
#
# Each turn, type a row and then a column, from 0 to 7. An opened cell shows how many of its
# eight neighbours are bombs, and a 0 opens those neighbours too.
#
# The game is in the folder beside this file, a routine to a file. A good order to read it in:
#
#     macros.asm                 the constants, the board in memory, and the calling convention
#     initializeBoard.asm        the simplest routine: one loop over an array
#     checkVictory.asm           a loop that returns a result
#     placeBombs.asm             random numbers, and the address of board[row][column]
#     countAdjacentBombs.asm     nested loops with bounds checks
#     play.asm                   a routine that calls others
#     revealAdjacentCells.asm    recursion
#     printBoard.asm             output
#     main.asm                   input, and the loop that ties it all together

.include "minesweeper/main.asm"
