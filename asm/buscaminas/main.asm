# main: shows the board and carries out a command, until the game is over.

.data
.align 2
state:          .word   PLAYING
board:          .space  MOST_BYTES
keyboard:       .space  READER_BYTES
say_width:      .asciiz "BUSCAMINAS ANCHO:"
say_height:     .asciiz " ALTO:"
say_bad_size:   .asciiz "ROWS and COLUMNS must be 1 or more, and make at most 36100 cells.\n"

.text
.globl main
main:
        li      $s0, ROWS
        li      $s1, COLUMNS
        blez    $s0, main_bad_size
        blez    $s1, main_bad_size
        li      $t0, MOST_CELLS
        divu    $t0, $s0                # a product could overflow, and this cannot
        mflo    $t0
        bgt     $s1, $t0, main_bad_size

        print_string(say_width)
        print_int($s1)
        print_string(say_height)
        print_int($s0)
        print_char('\n')

        la      $a0, keyboard
        li      $a1, STANDARD_INPUT
        jal     openReader
        jal     clearPlan
        jal     layMines

main_turn:
        jal     printBoard
        lw      $t0, state
        bne     $t0, PLAYING, main_end
        jal     doCommand
        j       main_turn

main_bad_size:
        la      $a0, say_bad_size
        jal     printError
        li      $a0, 1
        system(EXIT_WITH)

main_end:
        system(EXIT)
