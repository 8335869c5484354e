import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assemble } from "../../src/assembler/assemble.js";
import { LIMITS } from "../../src/assembler/limits.js";
import { format } from "../../src/language/format.js";

function formatted(text, { tabSize } = {}) {
  const lines = text.split("\n");
  for (const edit of format("a.asm", text, tabSize)) lines[edit.range.line - 1] = edit.text;
  return lines.join("\n");
}

function outcome(content, dialect) {
  const { program, diagnostics } = assemble([{ path: "a.asm", content }], { dialect });
  return [diagnostics.map(({ code }) => code), program?.entry, program?.text.words.join(), program?.data];
}

test("labels, statements, operands and comments go into columns", () => {
  const text = `# Title
.data
a: .word 1,2 ,3
greeting:.asciiz "a,  # b"   # text

.text
main: li $t0,1 # one
                    # and more
  # next
   lw $t1,-4( $sp )  
a_long_label:
 syscall`;
  expect(formatted(text)).toBe(`# Title
.data
a:          .word   1, 2, 3
greeting:   .asciiz "a,  # b"               # text

.text
main:   li      $t0, 1                  # one
                                        # and more
        # next
        lw      $t1, -4( $sp )
a_long_label:
        syscall`);
});

test.for(['.asciiz "open,  ', "/* a,b\n   c,d */", '.asciiz "one\n   two,three"', "add $t0,[x]"])(
  "%j is left as it is",
  (text) => expect(formatted(text)).toBe(text),
);

test("a file that is too large to assemble is refused", () => {
  expect(() => format("a.asm", " ".repeat(LIMITS.sourceBytes + 1))).toThrow("too large to format");
});

test("it changes neither the machine code nor the data, and a second time it changes nothing", () => {
  // `_` is any gap, and `~` any gap or none.
  const shapes = (...texts) =>
    fc
      .tuple(fc.constantFrom(...texts), fc.infiniteStream(fc.constantFrom(" ", "\t", "   ", ", ", " ,", ",", "", "")))
      .map(([text, gaps]) =>
        text.replace(/[_~]/g, (mark) => {
          const gap = gaps.next().value;
          return mark === "_" ? gap || " " : gap.replace(",", "");
        }),
      );
  const remark = fc.constantFrom("", "", "#x", ' # "a, b', "  ", "\n\t\t\t# more", "\n");
  const lines = (shape, prefix) =>
    fc
      .array(fc.tuple(fc.constantFrom("", " ", "\t", "@:", " @ : ", "@long_enough:"), shape, remark), { maxLength: 5 })
      .map((all) => all.map((parts, i) => parts.join("").replace("@", prefix + i)).join("\n"));
  const data = shapes(
    ".word_1_-~2",
    ".word_5~-~2",
    ".byte_','_'#'_' '",
    '.asciiz~" é,\t#😀 "',
    ".half_1~:~3",
    ".word 7\n~8_9",
  );
  const code = shapes(
    "lw_$t0_4~(~$sp~)",
    "li_$t0_N~+~1",
    "la_$a0_x~+~4",
    "m~(~1_-2~)",
    "m_3_4",
    "nop~;~nop",
    "syscall~",
  );
  const programs = fc
    .tuple(lines(data, "d"), lines(code, "c"))
    .map(
      ([d, c]) =>
        `.eqv N 2\n.macro m(%a,%b)\nli $t0,%a\nli $t1,%b\n.end_macro\n.data\nx:.word 0\n${d}\n.text\nmain:nop\n${c}`,
    );
  const dialects = fc.constantFrom("default", "default", "mars", "spim", "gnu");
  let assembled = 0;
  fc.assert(
    fc.property(programs, dialects, fc.constantFrom(undefined, 3, 4, 8), (text, dialect, tabSize) => {
      const [tidy, before] = [formatted(text, { tabSize }), outcome(text, dialect)];
      expect(JSON.stringify(outcome(tidy, dialect), bytes)).toBe(JSON.stringify(before, bytes));
      expect(formatted(tidy, { tabSize })).toBe(tidy);
      if (before[1] !== undefined) assembled++;
    }),
    { seed: 22, numRuns: 100 },
  );
  expect(assembled).toBeGreaterThan(30);
});

function bytes(_key, value) {
  if (value instanceof Map) return [...value];
  return ArrayBuffer.isView(value)
    ? Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64")
    : value;
}
