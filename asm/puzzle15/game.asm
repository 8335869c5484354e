# playGame(): takes keys until the board is solved or the player gives up. Gives the points.
#
# The key is looked up in one table, and its place there picks an address from another. That is a
# jump table, which is how a compiler makes a `switch`.

.data
.align 2
key_code:       .word   game_up, game_left, game_down, game_right, game_give_up, game_other
key_letters:    .asciiz "wasdq"
say_move:       .asciiz "Move "
say_prompt:     .asciiz ": "
say_blocked:    .asciiz "No tile can slide that way.\n"
say_other:      .asciiz "The keys are w, a, s, d and q.\n"
say_solved:     .asciiz "Solved!\n"
say_gave_up:    .asciiz "You gave up.\n"

.text
playGame:
        enter
        sw      $zero, moves
        jal     printBoard
game_turn:
        print_string(say_move)
        lw      $t0, moves
        addiu   $t0, $t0, 1
        print_int($t0)
        print_string(say_prompt)
        jal     readKey

        li      $t0, 0
game_search:                            # a key that is not there stops at the zero: the last place
        lbu     $t1, key_letters($t0)
        beq     $t1, $v0, game_found
        beqz    $t1, game_found
        addiu   $t0, $t0, 1
        j       game_search
game_found:
        sll     $t0, $t0, 2
        lw      $t0, key_code($t0)
        li      $a0, 0                  # where the tile is, in rows and columns from the gap
        li      $a1, 0
        jr      $t0

game_up:                                # the tile that slides up is the one below the gap
        li      $a0, 1
        j       game_slide
game_down:
        li      $a0, -1
        j       game_slide
game_left:
        li      $a1, 1
        j       game_slide
game_right:
        li      $a1, -1
game_slide:
        jal     slide
        beqz    $v0, game_blocked
        lw      $t0, moves
        addiu   $t0, $t0, 1
        sw      $t0, moves
        jal     printBoard
        jal     isSolved
        beqz    $v0, game_turn
        print_string(say_solved)
        lw      $a0, moves
        lw      $a1, bet
        jal     pointsFor
        j       game_done

game_blocked:
        print_string(say_blocked)
        j       game_turn
game_other:
        print_string(say_other)
        j       game_turn
game_give_up:
        print_string(say_gave_up)
        li      $v0, 0
game_done:
        leave

# pointsFor(moves, bet): the fewer the moves against the bet, the more the points.
pointsFor:
        subu    $t0, $a0, $a1
        li      $v0, 1500
        blt     $t0, -10, points_done
        li      $v0, 1200
        bltz    $t0, points_done
        li      $v0, 1000
        beqz    $t0, points_done
        li      $v0, 500
        ble     $t0, 10, points_done
        li      $v0, 0
points_done:
        jr      $ra
