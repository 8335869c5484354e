# BuscaMinas: Minesweeper with commands, mine files and a linked list on the heap.
#
#     mips-run buscaminas.asm             (or java -jar Mars4_5.jar buscaminas.asm)
#
#     m FILE            start again, with the mines in that file, such as buscaminas/minas/facil.inp
#     d ROW COLUMN      uncover a cell; both count from 1
#     q                 give up, and see the whole board
#
# THE BOARD is ROWS * COLUMNS words, one row after another, with the values below. For another
# size, change the two constants, or add -D ROWS=11 to the command.
#
# A good order to read it in is that of the .include lines.

.eqv ROWS        10
.eqv COLUMNS     10

.eqv HIDDEN      -2                     # covered, and safe
.eqv MINE        -1                     # covered, and a mine
                                        # 0 to 8: uncovered, with that many mines around it
.eqv SHOWN_MINE  9

# MARS cannot multiply constants, so the board has room for the largest size, 190 by 190.
.eqv MOST_CELLS  36100
.eqv MOST_BYTES  144400

.eqv PLAYING     0
.eqv WON         1
.eqv LOST        2
.eqv GAVE_UP     3

.include "lib/macros.asm"
.include "buscaminas/main.asm"
.include "buscaminas/commands.asm"
.include "buscaminas/board.asm"
.include "buscaminas/uncover.asm"
.include "buscaminas/mines.asm"
.include "lib/heap.asm"
.include "lib/reader.asm"
.include "lib/printing.asm"
