# main: plays games until the player has had enough, or has seen all ten boards.

.macro set_phase(%phase)
        li      $t0, %phase
        sw      $t0, phase
.end_macro

.data
.align 2
board:          .space  BOARD_BYTES
moves:          .word   0
bet:            .word   0
games:          .word   0               # those that are finished
phase:          .word   BETTING
say_welcome:    .ascii  "THE 15-PUZZLE\n"
                .ascii  "Put the tiles in order, with the gap last.\n"
                .asciiz "w, a, s and d slide a tile up, left, down and right. q gives up.\n"
say_goodbye:    .asciiz "\nThanks for playing.\n"

.text
.globl main
main:
        print_string(say_welcome)
main_game:
        jal     dealBoard
        jal     printBoard
        set_phase(BETTING)
        jal     askBet
        sw      $v0, bet

        set_phase(SLIDING)
        system(TIME)
        move    $s0, $a0                # the low word of the milliseconds is enough for 49 days
        jal     playGame
        move    $s1, $v0
        system(TIME)
        subu    $t0, $a0, $s0
        li      $t1, 1000
        divu    $t0, $t1
        mflo    $a1
        call_with(recordGame, $s1)
        jal     printHistory

        lw      $t0, games
        beq     $t0, MOST_GAMES, main_end
        set_phase(ASKING)
        jal     askAgain
        bnez    $v0, main_game

main_end:
        set_phase(OVER)
        print_string(say_goodbye)
        jal     printHistory
        system(EXIT)
