# Reads a count and that many numbers, and prints the largest.

.data
numbers: .space 400

.text
main:   li    $v0, 5
        syscall
        move  $a1, $v0
        sll   $t1, $a1, 2
        li    $t0, 0
read:   li    $v0, 5
        syscall
        sw    $v0, numbers($t0)
        addi  $t0, $t0, 4
        blt   $t0, $t1, read

        la    $a0, numbers
        jal   max
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
        li    $v0, 10
        syscall

# max(array, length)
max:    lw    $v0, 0($a0)
next:   lw    $t0, 0($a0)
        ble   $t0, $v0, skip
        move  $v0, $t0
skip:   addi  $a0, $a0, 4
        addi  $a1, $a1, -1
        bgt   $a1, 1, next
        jr    $ra
