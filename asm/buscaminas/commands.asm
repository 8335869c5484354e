# doCommand(): reads one line and does what it says. A line that is wrong changes nothing.
#
# The command's letter is looked up in one table, and its place there picks an address from
# another. That is a jump table, which is how a compiler makes a `switch`.
#
#     $s0    the keyboard's reader
#     $s1    the row, or the length of the file's name
#     $s2    the column, or that length without the blanks at its end

.eqv NAME_BYTES 1024

.data
.align 2
command_code:   .word   command_mines, command_uncover, command_quit, command_unknown
command_letters: .asciiz "mdq"
file_name:      .space  NAME_BYTES
say_won:        .asciiz "GANASTE!!!!!\n"
say_lost:       .asciiz "BOOOOOOOOOOM!\n"
say_unknown:    .asciiz "The commands are: m FILE, d ROW COLUMN, and q.\n"
say_off_board:  .asciiz "That cell is not on the board. Rows and columns count from 1.\n"

.text
doCommand:
        enter
        la      $s0, keyboard
        li      $a1, END_OF_FILE        # empty lines are skipped too
        call_with(skipBlanks, $s0)
        beq     $v0, END_OF_FILE, command_quit
        call_with(takeByte, $s0)

        li      $t0, 0
command_search:                         # a letter that is not there stops at the zero: the fourth place
        lbu     $t1, command_letters($t0)
        beq     $t1, $v0, command_found
        beqz    $t1, command_found
        addiu   $t0, $t0, 1
        j       command_search
command_found:
        sll     $t0, $t0, 2
        lw      $t0, command_code($t0)
        jr      $t0

command_mines:
        call_with(peekByte, $s0)
        bgtu    $v0, ' ', command_unknown
        jal     atEndOfLine             # which also skips the blanks before the name
        bnez    $v0, command_unknown
        li      $s1, 0
        li      $s2, 0
command_name:
        call_with(takeByte, $s0)
        beq     $v0, '\n', command_named
        beq     $v0, END_OF_FILE, command_named
        addiu   $t0, $s1, 1
        bge     $t0, NAME_BYTES, command_name   # no file has so long a name: drop the rest
        sb      $v0, file_name($s1)
        move    $s1, $t0
        ble     $v0, ' ', command_name
        move    $s2, $s1
        j       command_name
command_named:
        sb      $zero, file_name($s2)
        la      $a0, file_name
        jal     loadMines
        j       command_done

command_uncover:
        li      $a1, '\n'
        call_with(readNumber, $s0)
        move    $s1, $v0
        li      $a1, '\n'
        call_with(readNumber, $s0)
        move    $s2, $v0
        bltz    $s1, command_unknown
        bltz    $s2, command_unknown
        jal     atEndOfLine
        beqz    $v0, command_unknown

        addiu   $s1, $s1, -1            # from here on, rows and columns count from 0
        addiu   $s2, $s2, -1
        move    $a1, $s2
        call_with(cellAt, $s1)
        beqz    $v0, command_off_board
        lw      $t0, 0($v0)
        beq     $t0, MINE, command_lost
        move    $a1, $s2
        call_with(uncover, $s1)
        jal     isCleared
        beqz    $v0, command_done
        print_string(say_won)
        li      $t0, WON
        sw      $t0, state
        j       command_done

command_lost:
        print_string(say_lost)
        jal     showMines
        li      $t0, LOST
        sw      $t0, state
        j       command_done

command_quit:
        jal     atEndOfLine
        beqz    $v0, command_unknown
        jal     showNumbers
        jal     showMines
        li      $t0, GAVE_UP
        sw      $t0, state
        j       command_done

command_off_board:
        la      $a0, say_off_board
        j       command_complain
command_unknown:
        la      $a0, say_unknown
command_complain:
        jal     printError
command_discard:                        # the rest of the line is no command either
        call_with(takeByte, $s0)
        beq     $v0, END_OF_FILE, command_done
        bne     $v0, '\n', command_discard

command_done:
        leave

# atEndOfLine(): skips blanks, and gives 1 if the typed line has nothing more on it.
atEndOfLine:
        enter
        la      $a0, keyboard
        li      $a1, '\n'
        jal     skipBlanks
        seq     $t0, $v0, '\n'
        seq     $v0, $v0, END_OF_FILE
        or      $v0, $v0, $t0
        leave
