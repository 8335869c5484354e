# uncover(row, column): uncovers a safe cell and, if it is a 0, all that touch it, and so on.
#
# Minesweeper does this by recursion. Here the zeros whose neighbours are still to be uncovered wait
# in a linked list, each in a node from malloc. A cell joins the list at the moment that it is
# uncovered, so it can join only once, and the list must run out.
#
#     pending --> [cell | next] --> [cell | next] --> 0
#
#     $s0    the row of the zero in hand        $s2    n, from 8 down
#     $s1    its column

.eqv NODE_CELL  0
.eqv NODE_NEXT  4
.eqv NODE_BYTES 8

.data
.align 2
pending:        .word   0               # the first node, or 0

.text
uncover:
        enter
        jal     cellAt
        call_with(uncoverOne, $v0)

uncover_pending:
        lw      $t0, pending
        beqz    $t0, uncover_done
        lw      $t1, NODE_NEXT($t0)     # take the first node off the list
        sw      $t1, pending
        lw      $s0, NODE_CELL($t0)     # and its cell out of it, before it is freed
        call_with(free, $t0)
        call_with(placeOf, $s0)
        move    $s0, $v0
        move    $s1, $v1

        li      $s2, 8
uncover_neighbour:
        move    $a1, $s1
        move    $a2, $s2
        call_with(neighbour, $s0)
        beqz    $v0, uncover_skip
        call_with(uncoverOne, $v0)
uncover_skip:
        addiu   $s2, $s2, -1
        bgez    $s2, uncover_neighbour
        j       uncover_pending

uncover_done:
        leave

# uncoverOne(cell): uncovers the cell at that address if it is hidden, and lists it if it is a 0.
uncoverOne:
        enter
        move    $s0, $a0
        lw      $t0, 0($s0)
        bne     $t0, HIDDEN, one_done
        jal     countMines
        sw      $v0, 0($s0)
        bnez    $v0, one_done

        li      $a0, NODE_BYTES
        jal     malloc
        lw      $t0, pending            # the new node goes in front
        sw      $s0, NODE_CELL($v0)
        sw      $t0, NODE_NEXT($v0)
        sw      $v0, pending
one_done:
        leave
