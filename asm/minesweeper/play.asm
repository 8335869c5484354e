# play(row, column, board): makes one move, on a cell that is on the board.
#
# Take care: here the board is the last argument, where every other routine has it first.
#
#     $a0    the row
#     $a1    the column
#     $a2    the board
#     $v0    the result: 0 if the cell is a bomb, 1 if the game goes on
#
#     $s0    the board
#     $s1    the row
#     $s2    the column
#     $s3    the address of the cell

.text
.globl play
play:
        save_context
        move    $s0, $a2
        move    $s1, $a0
        move    $s2, $a1
        cell_address($s3, $s0, $s1, $s2)
        lw      $t0, 0($s3)
        beq     $t0, BOMB, play_bomb
        bne     $t0, HIDDEN, play_safe  # open already: nothing changes

        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s2
        jal     countAdjacentBombs
        sw      $v0, 0($s3)             # the cell is open now
        bnez    $v0, play_safe

        move    $a0, $s0                # a 0 opens its neighbours
        move    $a1, $s1
        move    $a2, $s2
        jal     revealAdjacentCells

play_safe:
        li      $v0, 1
        j       play_return

play_bomb:
        li      $v0, 0

play_return:                            # one way out, so the context is restored in one place
        restore_context
        jr      $ra
