# Reading a mine file: a count, and then that many pairs of row and column.
#
# The mines go into a plan first, a byte for each cell. The board changes only when the whole file
# has proved good, so a bad one leaves the game as it was.

.data
.align 2
mine_file:      .space  READER_BYTES
plan:           .space  MOST_CELLS
say_no_file:    .asciiz "The mine file cannot be opened.\n"
say_bad_file:   .asciiz "The mine file must hold a count, and then that many rows and columns, all on the board.\n"

.text

# loadMines(name)
loadMines:
        enter
        li      $a1, 0                  # to read
        li      $a2, 0
        system(OPEN)
        move    $s0, $v0
        bltz    $s0, load_no_file
        la      $a0, mine_file
        move    $a1, $s0
        jal     openReader
        jal     readPlan
        move    $s1, $v0
        move    $a0, $s0
        system(CLOSE)
        beqz    $s1, load_bad_file
        jal     layMines
        j       load_done

load_no_file:
        la      $a0, say_no_file
        j       load_complain
load_bad_file:
        la      $a0, say_bad_file
load_complain:
        jal     printError
load_done:
        leave

# readPlan(): fills the plan from the open file. Gives 1 if the file is good.
#
#     $s0    the file's reader        $s1    the pairs still to read        $s2    the row
readPlan:
        enter
        jal     clearPlan
        la      $s0, mine_file
        li      $a1, END_OF_FILE
        call_with(readNumber, $s0)
        move    $s1, $v0
        bltz    $s1, plan_bad
plan_pair:
        beqz    $s1, plan_end
        li      $a1, END_OF_FILE
        call_with(readNumber, $s0)
        addiu   $s2, $v0, -1
        li      $a1, END_OF_FILE
        call_with(readNumber, $s0)
        addiu   $t0, $v0, -1
        bgeu    $s2, ROWS, plan_bad     # this also catches the -1 for a missing number
        bgeu    $t0, COLUMNS, plan_bad
        mul     $t1, $s2, COLUMNS
        addu    $t1, $t1, $t0
        li      $t0, 1
        sb      $t0, plan($t1)
        addiu   $s1, $s1, -1
        j       plan_pair

plan_end:
        li      $a1, END_OF_FILE
        call_with(skipBlanks, $s0)
        seq     $v0, $v0, END_OF_FILE   # anything more means that the count was wrong
        j       plan_done
plan_bad:
        li      $v0, 0
plan_done:
        leave

# clearPlan(): a plan with no mines.
clearPlan:
        li      $t0, ROWS
        mul     $t0, $t0, COLUMNS
clear_next:
        addiu   $t0, $t0, -1
        sb      $zero, plan($t0)
        bnez    $t0, clear_next
        jr      $ra

# layMines(): covers the whole board, with mines where the plan has them.
layMines:
        la      $t0, board
        board_end($t1)
        la      $t2, plan
lay_next:
        lbu     $t3, 0($t2)
        addiu   $t3, $t3, HIDDEN        # MINE is one more than HIDDEN
        sw      $t3, 0($t0)
        addiu   $t0, $t0, 4
        addiu   $t2, $t2, 1
        bne     $t0, $t1, lay_next
        jr      $ra
