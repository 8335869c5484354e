# Reads text a byte at a time, from a file, from standard input or from one typed line.
#
# A system call for every byte would be slow, so a reader keeps a buffer. Its fields are listed in
# macros.asm. Every routine here takes the reader's address in $a0.

.text

# openReader(reader, descriptor)
openReader:
        sw      $a1, READER_FILE($a0)
        sw      $zero, READER_NEXT($a0) # next equals end, so the buffer is empty
        sw      $zero, READER_END($a0)
        jr      $ra

# readTypedLine(reader): waits for a line, and makes that all there is to read.
readTypedLine:
        move    $t0, $a0
        li      $t1, -1
        sw      $t1, READER_FILE($t0)
        addiu   $a0, $t0, READER_BUFFER
        sw      $a0, READER_NEXT($t0)
        li      $a1, BUFFER_BYTES
        system(READ_STRING)
line_measure:
        lbu     $t1, 0($a0)
        addiu   $a0, $a0, 1
        bnez    $t1, line_measure
        addiu   $a0, $a0, -1            # back to the zero, which is not part of the line
        sw      $a0, READER_END($t0)
        jr      $ra

# peekByte(reader): gives the next byte, or END_OF_FILE, without taking it.
peekByte:
        move    $t0, $a0
        lw      $t1, READER_NEXT($t0)
        lw      $t2, READER_END($t0)
        bne     $t1, $t2, peek_byte

        lw      $a0, READER_FILE($t0)   # the buffer is used up, so fill it again
        bltz    $a0, peek_end
        addiu   $a1, $t0, READER_BUFFER
        li      $a2, BUFFER_BYTES
        system(READ)
        blez    $v0, peek_end
        move    $t1, $a1
        addu    $t2, $t1, $v0
        sw      $t1, READER_NEXT($t0)
        sw      $t2, READER_END($t0)
peek_byte:
        lbu     $v0, 0($t1)
        jr      $ra
peek_end:
        li      $v0, END_OF_FILE
        sw      $v0, READER_FILE($t0)
        jr      $ra

# takeByte(reader): gives the next byte, or END_OF_FILE, and moves past it.
takeByte:
        enter
        move    $s0, $a0
        jal     peekByte
        bltz    $v0, take_done
        lw      $t0, READER_NEXT($s0)
        addiu   $t0, $t0, 1
        sw      $t0, READER_NEXT($s0)
take_done:
        leave

# skipBlanks(reader, stop): moves past white space, but not past the byte `stop`. That is '\n' to
# stay on the line, or END_OF_FILE to cross lines. Gives the next byte, without taking it.
skipBlanks:
        enter
        move    $s0, $a0
        move    $s1, $a1
skip_next:
        call_with(peekByte, $s0)
        beq     $v0, $s1, skip_done
        bleu    $v0, ' ', skip_blank    # compared as unsigned, END_OF_FILE is huge
        beq     $v0, 0xef, skip_blank   # these three bytes start a file saved by Notepad
        beq     $v0, 0xbb, skip_blank
        bne     $v0, 0xbf, skip_done
skip_blank:
        call_with(takeByte, $s0)
        j       skip_next
skip_done:
        leave

# readNumber(reader, stop): skips blanks as skipBlanks does, and reads a whole number. Gives -1
# if there are no digits there, or if the number is 100,000,000 or more.
readNumber:
        enter
        move    $s0, $a0
        jal     skipBlanks
        li      $s1, -1                 # the number so far: none
number_digit:
        addiu   $s2, $v0, -48           # 48 is '0'
        bgeu    $s2, 10, number_done
        bge     $s1, 10000000, number_too_large
        bgez    $s1, number_append
        li      $s1, 0
number_append:
        mul     $s1, $s1, 10
        addu    $s1, $s1, $s2
        call_with(takeByte, $s0)
        call_with(peekByte, $s0)
        j       number_digit
number_too_large:
        li      $s1, -1
number_done:
        move    $v0, $s1
        leave
