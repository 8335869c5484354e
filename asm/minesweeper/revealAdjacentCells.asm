# revealAdjacentCells(board, row, column): opens the hidden, safe cells in the 3 by 3 square
# around a cell, and does the same around each one that turns out to be a 0. This is a flood fill.
#
# Why it ends: a cell is opened before the recursive call, and only hidden cells are visited.
# Why the loops survive that call: they live in $s registers, which each call saves in a
# stack frame of its own.
#
#     $a0    the board
#     $a1    the row
#     $a2    the column
#
#     $s0    the board
#     $s1    i, from row - 1          $s2    the last i, row + 1
#     $s3    j, from column - 1       $s4    the last j, column + 1
#     $s5    the address of board[i][j]

.text
.globl revealAdjacentCells
revealAdjacentCells:
        save_context
        move    $s0, $a0
        addiu   $s1, $a1, -1
        addiu   $s2, $a1, 1
        addiu   $s4, $a2, 1

reveal_row:
        addiu   $s3, $s4, -2            # column - 1, from $s4 because calls change $a2

reveal_cell:
        branch_if_off_board($s1, $s3, reveal_next)
        cell_address($s5, $s0, $s1, $s3)
        lw      $t0, 0($s5)
        bne     $t0, HIDDEN, reveal_next    # a bomb, or open already

        move    $a0, $s0
        move    $a1, $s1
        move    $a2, $s3
        jal     countAdjacentBombs
        sw      $v0, 0($s5)             # the cell is open now
        bnez    $v0, reveal_next

        move    $a0, $s0                # no bombs around it, so its neighbours are safe too
        move    $a1, $s1
        move    $a2, $s3
        jal     revealAdjacentCells

reveal_next:
        addiu   $s3, $s3, 1
        ble     $s3, $s4, reveal_cell
        addiu   $s1, $s1, 1
        ble     $s1, $s2, reveal_row

        restore_context
        jr      $ra
