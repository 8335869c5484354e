# Routines that look at the board, or go over all of it. Rows and columns count from 0.

# %address = the address just past the last cell.
.macro board_end(%address)
        li      %address, ROWS
        mul     %address, %address, COLUMNS
        sll     %address, %address, 2
        la      %address, board(%address)
.end_macro

.data
symbols:        .ascii  "..012345678o"  # for each value of a cell, from HIDDEN to SHOWN_MINE

.text

# cellAt(row, column): gives the cell's address, or 0 if it is off the board.
cellAt:
        li      $v0, 0
        bgeu    $a0, ROWS, cell_done    # compared as unsigned, a negative number is huge
        bgeu    $a1, COLUMNS, cell_done
        mul     $v0, $a0, COLUMNS
        addu    $v0, $v0, $a1
        sll     $v0, $v0, 2
        la      $v0, board($v0)
cell_done:
        jr      $ra

# neighbour(row, column, n): gives the address of the nth of the nine cells in the square around
# that one, or 0 if it is off the board.
neighbour:
        li      $t0, 3
        divu    $a2, $t0
        mflo    $t0                     # n / 3 and n % 3 are each 0, 1 or 2
        mfhi    $t1
        addu    $a0, $a0, $t0
        addu    $a1, $a1, $t1
        addiu   $a0, $a0, -1
        addiu   $a1, $a1, -1
        j       cellAt                  # a tail call: cellAt returns straight to our caller

# countMines(cell): gives the number of covered mines around the cell at that address.
#
#     $s0    its row        $s2    n, from 8 down
#     $s1    its column     $s3    the mines so far
countMines:
        enter
        jal     placeOf
        move    $s0, $v0
        move    $s1, $v1
        li      $s2, 8
        li      $s3, 0
count_next:
        move    $a1, $s1
        move    $a2, $s2
        call_with(neighbour, $s0)
        beqz    $v0, count_skip
        lw      $t0, 0($v0)
        bne     $t0, MINE, count_skip
        addiu   $s3, $s3, 1
count_skip:
        addiu   $s2, $s2, -1
        bgez    $s2, count_next
        move    $v0, $s3
        leave

# placeOf(cell): the reverse of cellAt. Gives the row in $v0 and the column in $v1.
placeOf:
        la      $t0, board
        subu    $t0, $a0, $t0
        srl     $t0, $t0, 2
        li      $t1, COLUMNS
        divu    $t0, $t1
        mflo    $v0
        mfhi    $v1
        jr      $ra

# isCleared(): gives 1 if no safe cell is still covered.
isCleared:
        la      $t0, board
        board_end($t1)
cleared_next:
        lw      $t2, 0($t0)
        sne     $v0, $t2, HIDDEN
        beqz    $v0, cleared_done
        addiu   $t0, $t0, 4
        bne     $t0, $t1, cleared_next
cleared_done:
        jr      $ra

# showNumbers(): uncovers every safe cell. It must come before showMines, which changes what it counts.
showNumbers:
        enter
        la      $s0, board
        board_end($s1)
numbers_next:
        lw      $t0, 0($s0)
        bne     $t0, HIDDEN, numbers_skip
        call_with(countMines, $s0)
        sw      $v0, 0($s0)
numbers_skip:
        addiu   $s0, $s0, 4
        bne     $s0, $s1, numbers_next
        leave

# showMines(): uncovers every mine.
showMines:
        la      $t0, board
        board_end($t1)
        li      $t3, SHOWN_MINE
show_next:
        lw      $t2, 0($t0)
        bne     $t2, MINE, show_skip
        sw      $t3, 0($t0)
show_skip:
        addiu   $t0, $t0, 4
        bne     $t0, $t1, show_next
        jr      $ra

# printBoard(): an empty line, and then a line for each row.
printBoard:
        print_char('\n')
        la      $t0, board
        board_end($t1)
print_row:
        li      $t2, COLUMNS
print_cell:
        lw      $t3, 0($t0)
        subu    $t3, $t3, HIDDEN        # the lowest value has the first symbol
        lbu     $a0, symbols($t3)
        system(PRINT_CHAR)
        addiu   $t0, $t0, 4
        addiu   $t2, $t2, -1
        bnez    $t2, print_cell
        print_char('\n')
        bne     $t0, $t1, print_row
        jr      $ra
