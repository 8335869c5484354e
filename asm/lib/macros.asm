# What BuscaMinas and the 15-puzzle share: the numbers of the system calls, and some macros.
#
# THE CALLING CONVENTION. Arguments arrive in $a0 to $a2, and a result leaves in $v0. A routine
# may overwrite any $t, $a or $v register, and leaves the $s registers as it found them. One that
# calls another, or uses $s0 to $s3, starts with `enter` and ends with `leave`. The others need
# no stack at all.

.eqv PRINT_INT    1
.eqv PRINT_STRING 4
.eqv READ_STRING  8
.eqv SBRK         9
.eqv EXIT         10
.eqv PRINT_CHAR   11
.eqv READ_CHAR    12
.eqv OPEN         13
.eqv READ         14
.eqv WRITE        15
.eqv CLOSE        16
.eqv EXIT_WITH    17
.eqv TIME         30
.eqv RANDOM_BELOW 42

.eqv STANDARD_INPUT 0
.eqv STANDARD_ERROR 2

# A reader is a record that hands out the bytes of a file one at a time: see reader.asm.
.eqv READER_FILE   0                    # its descriptor, or -1 when there is no more to read
.eqv READER_NEXT   4                    # the address of the next byte
.eqv READER_END    8                    # the address just past the last
.eqv READER_BUFFER 12
.eqv BUFFER_BYTES  256
.eqv READER_BYTES  268                  # three words and the buffer
.eqv END_OF_FILE   -1

.macro enter
        addiu   $sp, $sp, -20
        sw      $s0, 0($sp)
        sw      $s1, 4($sp)
        sw      $s2, 8($sp)
        sw      $s3, 12($sp)
        sw      $ra, 16($sp)
.end_macro

# Puts back what `enter` saved, and returns.
.macro leave
        lw      $s0, 0($sp)
        lw      $s1, 4($sp)
        lw      $s2, 8($sp)
        lw      $s3, 12($sp)
        lw      $ra, 16($sp)
        addiu   $sp, $sp, 20
        jr      $ra
.end_macro

# Calls a routine with one register as its argument.
.macro call_with(%routine, %register)
        move    $a0, %register
        jal     %routine
.end_macro

# The rest overwrite $v0, and the printing ones $a0 too.
.macro system(%service)
        li      $v0, %service
        syscall
.end_macro

.macro print_int(%register)
        move    $a0, %register
        system(PRINT_INT)
.end_macro

.macro print_char(%character)
        li      $a0, %character
        system(PRINT_CHAR)
.end_macro

.macro print_string(%label)
        la      $a0, %label
        system(PRINT_STRING)
.end_macro
