# placeBombs(board): puts BOMB_COUNT bombs on different cells, chosen at random.
#
# Syscall 42 takes the number of a random stream in $a0 and a bound in $a1, and leaves its draw
# in $a0. We do not reset $a0, so each draw also picks the stream for the next. Any stream is
# as good as another, and this is how the original game draws: the same seed gives the same board.
#
#     $a0    the board
#
#     $s0    the board
#     $s1    the bombs still to place
#     $s2    the row drawn
#     $s3    the column drawn

.text
.globl placeBombs
placeBombs:
        save_context
        move    $s0, $a0
        li      $s1, BOMB_COUNT
        li      $a0, 0                  # the first stream
        li      $a1, SIZE               # draws go from 0 to SIZE - 1

place_next:
        blez    $s1, place_done
        li      $v0, RANDOM_BELOW
        syscall
        move    $s2, $a0
        li      $v0, RANDOM_BELOW
        syscall
        move    $s3, $a0

        cell_address($t0, $s0, $s2, $s3)
        lw      $t1, 0($t0)
        li      $t2, BOMB
        beq     $t1, $t2, place_next    # there is one here already: draw again
        sw      $t2, 0($t0)
        addiu   $s1, $s1, -1
        j       place_next

place_done:
        restore_context
        jr      $ra
