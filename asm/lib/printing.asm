# Printing that no single system call does.

.text

# printRight(number, width): prints a number that is 0 or more, with spaces before it to fill the width.
printRight:
        move    $t0, $a0
        move    $t1, $a0
        li      $t2, 10
right_count:                            # each digit takes one place
        addiu   $a1, $a1, -1
        divu    $t1, $t2
        mflo    $t1
        bnez    $t1, right_count
right_pad:
        blez    $a1, right_number
        print_char(' ')
        addiu   $a1, $a1, -1
        j       right_pad
right_number:
        print_int($t0)
        jr      $ra

# printError(string): prints on standard error, which needs the string's length.
printError:
        move    $a1, $a0
error_measure:
        lbu     $t0, 0($a0)
        addiu   $a0, $a0, 1
        bnez    $t0, error_measure
        subu    $a2, $a0, $a1
        addiu   $a2, $a2, -1            # the zero is not printed
        li      $a0, STANDARD_ERROR
        system(WRITE)
        jr      $ra
