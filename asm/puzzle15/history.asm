# The games played so far: an array of records, each of four words.

.eqv RECORD_POINTS  0
.eqv RECORD_MOVES   4
.eqv RECORD_BET     8
.eqv RECORD_SECONDS 12
.eqv RECORD_BYTES   16
.eqv HISTORY_BYTES  160                 # MOST_GAMES records

.data
.align 2
history:        .space  HISTORY_BYTES
say_headings:   .asciiz "\n    Game  Points   Moves     Bet Seconds\n"

.text

# recordGame(points, seconds): adds the game that has just ended.
recordGame:
        lw      $t0, games
        mul     $t1, $t0, RECORD_BYTES
        la      $t1, history($t1)
        sw      $a0, RECORD_POINTS($t1)
        lw      $t2, moves
        sw      $t2, RECORD_MOVES($t1)
        lw      $t2, bet
        sw      $t2, RECORD_BET($t1)
        sw      $a1, RECORD_SECONDS($t1)
        addiu   $t0, $t0, 1
        sw      $t0, games
        jr      $ra

# printHistory(): a row for each game, of which there is at least one.
#
#     $s0    the game's number        $s1    the next word to print        $s2    the end of its record
printHistory:
        enter
        print_string(say_headings)
        li      $s0, 0
        la      $s1, history
history_row:
        addiu   $s0, $s0, 1
        li      $a1, 8
        call_with(printRight, $s0)
        addiu   $s2, $s1, RECORD_BYTES
history_field:
        lw      $a0, 0($s1)
        li      $a1, 8
        jal     printRight
        addiu   $s1, $s1, 4
        bne     $s1, $s2, history_field
        print_char('\n')
        lw      $t0, games
        bne     $s0, $t0, history_row
        print_char('\n')
        leave
