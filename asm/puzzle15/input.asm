# What the player types.

# At the end of its input MARS gives empty lines for ever, so this many in a row end the program.
.eqv MOST_EMPTY_LINES 100
.eqv ESCAPE 27

.data
.align 2
bet_line:       .space  READER_BYTES
ask_bet:        .asciiz "In how many moves will you solve it (40 to 200)? "
arrow_letters:  .ascii  "wsda"
ask_again:      .asciiz "Play again (y or n)? "

.text

# askBet(): asks until a line holds a number from LEAST_BET to MOST_BET, and gives it.
# Syscall 5 would end the program at a slip of the finger, so the line is read as text.
askBet:
        enter
        la      $s0, bet_line
bet_ask:
        print_string(ask_bet)
        li      $s1, MOST_EMPTY_LINES
bet_read:
        call_with(readTypedLine, $s0)
        li      $a1, END_OF_FILE
        call_with(skipBlanks, $s0)
        bne     $v0, END_OF_FILE, bet_number
        addiu   $s1, $s1, -1            # an empty line may be only the Enter after a key
        bnez    $s1, bet_read
        system(EXIT)

bet_number:
        li      $a1, END_OF_FILE
        call_with(readNumber, $s0)
        move    $s1, $v0
        li      $a1, END_OF_FILE
        call_with(skipBlanks, $s0)
        bne     $v0, END_OF_FILE, bet_ask
        blt     $s1, LEAST_BET, bet_ask
        bgt     $s1, MOST_BET, bet_ask
        move    $v0, $s1
        leave

# readKey(): gives the next key that is not white space, in lower case, and ends the line that it is on.
# An arrow key arrives as three: escape, '[' and a letter from A to D. It stands for w, s, d or a.
readKey:
        system(READ_CHAR)
        bne     $v0, ESCAPE, key_plain
        system(READ_CHAR)
        bne     $v0, '[', key_plain
        system(READ_CHAR)
        addiu   $t0, $v0, -65           # 65 is 'A'
        bgeu    $t0, 4, key_plain
        lbu     $v0, arrow_letters($t0)
key_plain:
        ble     $v0, ' ', readKey
        move    $t0, $v0
        print_char('\n')
        blt     $t0, 'A', key_done
        bgt     $t0, 'Z', key_done
        ori     $t0, $t0, 32            # the one bit in which 'A' and 'a' differ
key_done:
        move    $v0, $t0
        jr      $ra

# askAgain(): gives 1 for y or s (Spanish for yes), and 0 for n.
askAgain:
        enter
again_ask:
        print_string(ask_again)
        jal     readKey
        beq     $v0, 'n', again_answer
        beq     $v0, 'y', again_answer
        bne     $v0, 's', again_ask
again_answer:
        sne     $v0, $v0, 'n'
        leave
