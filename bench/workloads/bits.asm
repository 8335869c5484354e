# bits: shifts and masks. A xorshift generator, a population count and a bitwise CRC.
# Input: the number of words. Output: a checksum.
        .text
        .globl  main
main:
        li      $v0, 5
        syscall
        move    $s0, $v0                # words left
        li      $s1, 88172645           # generator state
        li      $s2, -1                 # CRC
        li      $s3, 0                  # bits counted
        li      $s4, 0x55555555
        li      $s5, 0x33333333
        li      $s6, 0x0f0f0f0f
        li      $s7, 0xedb88320
word:
        sll     $t0, $s1, 13
        xor     $s1, $s1, $t0
        srl     $t0, $s1, 17
        xor     $s1, $s1, $t0
        sll     $t0, $s1, 5
        xor     $s1, $s1, $t0

        srl     $t0, $s1, 1
        and     $t0, $t0, $s4
        subu    $t0, $s1, $t0
        srl     $t1, $t0, 2
        and     $t0, $t0, $s5
        and     $t1, $t1, $s5
        addu    $t0, $t0, $t1
        srl     $t1, $t0, 4
        addu    $t0, $t0, $t1
        and     $t0, $t0, $s6
        srl     $t1, $t0, 8
        addu    $t0, $t0, $t1
        srl     $t1, $t0, 16
        addu    $t0, $t0, $t1
        andi    $t0, $t0, 63
        addu    $s3, $s3, $t0

        andi    $t0, $s1, 255
        xor     $s2, $s2, $t0
        li      $t2, 8
bit:
        andi    $t0, $s2, 1
        subu    $t0, $zero, $t0
        and     $t0, $t0, $s7
        srl     $s2, $s2, 1
        xor     $s2, $s2, $t0
        addi    $t2, $t2, -1
        bgtz    $t2, bit
        addi    $s0, $s0, -1
        bgtz    $s0, word

        addu    $a0, $s2, $s3
        li      $v0, 1
        syscall
        li      $a0, 10
        li      $v0, 11
        syscall
        li      $v0, 10
        syscall
