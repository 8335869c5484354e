# The board: dealing it, sliding on it, and printing it.

.data
# Half of all arrangements cannot be solved. These were made by sliding tiles away from the solved
# board, so they can: the first in 28 moves at best, and each of the others in one move more.
starts:
                .byte    2,  7,  4, 11,   1,  3,  9, 12,   5, 10,  0, 15,  13, 14,  8,  6
                .byte    1,  9,  2,  3,  13,  5,  6,  4,  15,  7,  8, 10,   0, 14, 12, 11
                .byte    5,  1,  4, 11,  10,  2,  3,  8,   0, 14, 13, 12,   7,  9,  6, 15
                .byte    6, 10, 11,  0,   1, 14,  7,  2,   9,  8,  4,  3,  13,  5, 15, 12
                .byte    1, 11,  3,  6,   5, 10,  2,  7,   9, 12, 14, 15,  13,  8,  4,  0
                .byte    2, 15,  4,  8,   1, 14,  9,  3,   5,  0, 12, 11,  13,  6, 10,  7
                .byte    6,  5,  0,  7,   2, 11,  4,  3,   9,  1, 15,  8,  13, 12, 10, 14
                .byte   11,  9,  6,  3,   0,  5,  7,  4,   2,  1, 14, 10,  13, 12,  8, 15
                .byte    2,  7,  6,  9,  12,  4, 11,  3,   1, 10,  0,  8,   5, 13, 14, 15
                .byte   11,  6,  4,  0,   2,  1,  3, 14,   5,  9, 15,  8,  10,  7, 12, 13
was_dealt:      .byte   0:MOST_GAMES
say_gap:        .asciiz "  ."

.text

# dealBoard(): copies a starting board that has not been played yet, chosen at random.
dealBoard:
        li      $a0, 0                  # the stream, again each time: the draw overwrites it
        li      $a1, MOST_GAMES
        system(RANDOM_BELOW)
        lbu     $t0, was_dealt($a0)
        bnez    $t0, dealBoard
        li      $t0, 1
        sb      $t0, was_dealt($a0)

        mul     $t0, $a0, TILES
        li      $t1, 0
deal_tile:                              # each byte of the table becomes a word of the board
        lbu     $t2, starts($t0)
        sw      $t2, board($t1)
        addiu   $t0, $t0, 1
        addiu   $t1, $t1, 4
        bne     $t1, BOARD_BYTES, deal_tile
        jr      $ra

# slide(rows, columns): moves the tile that is so far from the gap into it. Gives 0 if there is none.
slide:
        li      $t0, -4
slide_find:
        addiu   $t0, $t0, 4
        lw      $t1, board($t0)
        bne     $t1, GAP, slide_find

        srl     $t1, $t0, 4             # a row is 16 bytes, so this is the gap's row
        srl     $t2, $t0, 2
        andi    $t2, $t2, 3             # and this its column
        addu    $t1, $t1, $a0
        addu    $t2, $t2, $a1
        li      $v0, 0
        bgeu    $t1, SIDE, slide_done   # compared as unsigned, -1 is huge
        bgeu    $t2, SIDE, slide_done

        sll     $t1, $t1, 4
        sll     $t2, $t2, 2
        addu    $t1, $t1, $t2
        lw      $t2, board($t1)
        sw      $t2, board($t0)
        sw      $zero, board($t1)
        li      $v0, 1
slide_done:
        jr      $ra

# isSolved(): gives 1 if the tiles are in order. When 1 to 15 are in place, so is the gap.
isSolved:
        la      $t0, board
        li      $t1, 1
solved_next:
        lw      $t2, 0($t0)
        seq     $v0, $t2, $t1
        beqz    $v0, solved_done
        addiu   $t0, $t0, 4
        addiu   $t1, $t1, 1
        bne     $t1, TILES, solved_next
solved_done:
        jr      $ra

# printBoard(): four lines, between two empty ones.
printBoard:
        enter
        print_char('\n')
        li      $s0, 0
print_tile:
        lw      $a0, board($s0)
        beq     $a0, GAP, print_gap
        li      $a1, 3
        jal     printRight
        j       print_next
print_gap:
        print_string(say_gap)
print_next:
        addiu   $s0, $s0, 4
        andi    $t0, $s0, 15            # 0 at the end of a row
        bnez    $t0, print_tile
        print_char('\n')
        bne     $s0, BOARD_BYTES, print_tile
        print_char('\n')
        leave
