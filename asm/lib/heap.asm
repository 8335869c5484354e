# malloc and free. The heap only grows, so a block that is freed is kept in a list to be used again.
#
#     block - 4    its size in bytes, which free does not have to be told
#     block + 0    the caller's data or, while it is free, the address of the next free block
#
# Blocks are never split or joined, which suits a program whose blocks are all of a few sizes.

.data
.align 2
free_blocks:    .word   0               # the first free block, or 0

.text

# malloc(size): gives the address of at least that many bytes. They may hold anything.
malloc:
        addiu   $t0, $a0, 3
        srl     $t0, $t0, 2
        sll     $t0, $t0, 2             # the size, rounded up to whole words
        bnez    $t0, malloc_search
        li      $t0, 4                  # free will need room for its link
malloc_search:
        la      $t1, free_blocks        # the address of the link that leads to $v0
malloc_next:
        lw      $v0, 0($t1)
        beqz    $v0, malloc_grow
        lw      $t2, -4($v0)
        bgeu    $t2, $t0, malloc_reuse
        move    $t1, $v0
        j       malloc_next

malloc_reuse:
        lw      $t2, 0($v0)             # the link now passes over this block
        sw      $t2, 0($t1)
        jr      $ra

malloc_grow:
        addiu   $a0, $t0, 4
        system(SBRK)
        sw      $t0, 0($v0)
        addiu   $v0, $v0, 4
        jr      $ra

# free(block): takes back a block from malloc. As in C, 0 is no block.
free:
        beqz    $a0, free_done
        lw      $t0, free_blocks
        sw      $t0, 0($a0)
        sw      $a0, free_blocks
free_done:
        jr      $ra
