# The 15-puzzle: slide the tiles into order, and bet on how many moves it will take you.
#
#     mips-run puzzle15.asm               (or open this file in MARS 4.5)
#
#     w  a  s  d        slide a tile up, left, down or right, into the gap
#     q                 give up
#
# THE BOARD is 16 words, one row after another, with 0 for the gap. THE HISTORY has a row of four
# words for each game: its points, moves, bet and seconds.
#
# A good order to read it in is that of the .include lines.

.eqv SIDE        4
.eqv TILES       16
.eqv BOARD_BYTES 64
.eqv GAP         0
.eqv MOST_GAMES  10
.eqv LEAST_BET   40
.eqv MOST_BET    200

# What the program is waiting for.
.eqv BETTING     0
.eqv SLIDING     1
.eqv ASKING      2
.eqv OVER        3

.include "lib/macros.asm"
.include "puzzle15/main.asm"
.include "puzzle15/input.asm"
.include "puzzle15/game.asm"
.include "puzzle15/board.asm"
.include "puzzle15/history.asm"
.include "lib/reader.asm"
.include "lib/printing.asm"
