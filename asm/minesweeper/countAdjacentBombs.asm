# countAdjacentBombs(board, row, column): counts the bombs in the 3 by 3 square around a cell.
#
# The square includes the cell itself. That is harmless: the game only asks about safe cells.
#
#     $a0    the board
#     $a1    the row
#     $a2    the column
#     $v0    the result: the number of bombs
#
#     $s0    the bombs found so far
#     $s1    i, from row - 1          $s2    the last i, row + 1
#     $s3    j, from column - 1       $s4    the last j, column + 1
#
# It calls nothing, so its arguments can stay in the $a registers.

.text
.globl countAdjacentBombs
countAdjacentBombs:
        save_context
        li      $s0, 0
        addiu   $s1, $a1, -1
        addiu   $s2, $a1, 1
        addiu   $s4, $a2, 1

count_row:
        addiu   $s3, $a2, -1            # each row starts again from the left

count_cell:
        branch_if_off_board($s1, $s3, count_next)
        cell_address($t0, $a0, $s1, $s3)
        lw      $t1, 0($t0)
        bne     $t1, BOMB, count_next
        addiu   $s0, $s0, 1

count_next:
        addiu   $s3, $s3, 1
        ble     $s3, $s4, count_cell
        addiu   $s1, $s1, 1
        ble     $s1, $s2, count_row

        move    $v0, $s0                # before restore_context brings back the caller's $s0
        restore_context
        jr      $ra
