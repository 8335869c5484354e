# dispatch: a bytecode interpreter, which is all jump table.
# Input: the number of passes over 4,096 pseudo-random operations. Output: the accumulator.
        .data
table:  .word   op_add, op_shift, op_flip, op_swap, op_store, op_load, op_scale, op_skip
cells:  .space  64
code:   .space  4100

        .text
        .globl  main
main:
        li      $v0, 5
        syscall
        move    $s0, $v0                # passes left
        li      $s1, 1                  # accumulator
        li      $s2, 7                  # second register
        la      $s4, code
        addiu   $s5, $s4, 4096
        li      $t1, 1
        li      $t2, 69069
        move    $s3, $s4
generate:
        mul     $t1, $t1, $t2
        addiu   $t1, $t1, 1
        srl     $t0, $t1, 29
        sb      $t0, 0($s3)
        addiu   $s3, $s3, 1
        bne     $s3, $s5, generate
pass:
        move    $s3, $s4
next:
        bgeu    $s3, $s5, passed
        lbu     $t0, 0($s3)
        addiu   $s3, $s3, 1
        sll     $t0, $t0, 2
        lw      $t0, table($t0)
        jr      $t0
op_add:
        addu    $s1, $s1, $s2
        j       next
op_shift:
        srl     $t0, $s1, 7
        xor     $s1, $s1, $t0
        j       next
op_flip:
        nor     $s2, $s2, $zero
        addiu   $s2, $s2, 3
        j       next
op_swap:
        move    $t0, $s1
        move    $s1, $s2
        move    $s2, $t0
        j       next
op_store:
        andi    $t0, $s2, 60
        sw      $s1, cells($t0)
        j       next
op_load:
        andi    $t0, $s1, 60
        lw      $t0, cells($t0)
        addu    $s2, $s2, $t0
        j       next
op_scale:
        mul     $s1, $s1, $t2
        j       next
op_skip:
        addiu   $s3, $s3, 1
        j       next
passed:
        addi    $s0, $s0, -1
        bgtz    $s0, pass
        move    $a0, $s1
        li      $v0, 1
        syscall
        li      $a0, 10
        li      $v0, 11
        syscall
        li      $v0, 10
        syscall
