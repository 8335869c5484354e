// Awkward inputs that mips-run has to survive.
//
// To run a case, write its `files` into an empty folder, run `mips-run ...args`
// there with `stdin` piped in (empty when absent), and compare:
//
//   kind    saved | typed | mistake | limit
//   files   relative path -> string (written as UTF-8), Buffer, or a function returning either
//   status  the right exit status, or a list of acceptable ones
//   stdout  the exact output; when `status` is a list it applies only to status 0
//   line    the line that a `file:line` on stderr must name, when the status is not 0
//   says    a pattern that stderr must match, when the status is not 0
//
// Every case must also end promptly, with no stack trace and no flood on stderr.
// Do not name the folder after the case: `says` could match the path in a message.

// ---------------------------------------------------------------- building blocks

const source = (...lines) => lines.flat().join("\n") + "\n";
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** One byte per character, for spelling out legacy encodings. */
const bytes = (text) => Buffer.from(text, "latin1");
const utf16le = (text) => Buffer.from("\ufeff" + text, "utf16le");
const crlf = (text) => text.replaceAll("\n", "\r\n");

const MAIN = [".text", ".globl main", "main:"];
const call = (service) => [`li $v0, ${service}`, "syscall"];
const printInt = (register) => [`move $a0, ${register}`, ...call(1)];
const printChar = (character) => [`li $a0, '${character}'`, ...call(11)];
const printString = (label) => [`la $a0, ${label}`, ...call(4)];
const EXIT = call(10);

/** A whole program: `data` lines, then `body` as main, then an exit. */
const program = (body, data = []) => source(".data", data, MAIN, body.flat(), EXIT);

/** A case whose only file is prog.asm. */
const single = (kind, name, content, expected) => ({
  name,
  kind,
  files: { "prog.asm": content },
  args: ["prog.asm"],
  ...expected,
});

/** A case whose line at fault is marked with a leading `>>`, which is removed. */
function marked(kind, name, text, expected) {
  const line = text.split("\n").findIndex((each) => each.startsWith(">>")) + 1;
  return single(kind, name, text.replace(/^>>/m, ""), { line, ...expected });
}

// ---------------------------------------------------------------- saved

// The clean original. Its last line matters, so losing it shows.
const SUM = `# Adds the numbers from 10 down to 1
    .data
title: .asciiz "Sum: "
    .text
    .globl main
main:
    li $t0, 10
    li $t1, 0
loop:
    add $t1, $t1, $t0  # running total
    addi $t0, $t0, -1
    bgtz $t0, loop
    jal show
    li $v0, 10
    syscall
show:
    la $a0, title
    li $v0, 4
    syscall
    move $a0, $t1
    li $v0, 1
    syscall
    jr $ra
`;
const SUM_WORKS = { status: 0, stdout: "Sum: 55" };
const [SUM_HEAD, SUM_SHOW] = SUM.split(/(?=^show:)/m);
const including = (path) => `${SUM_HEAD}.include "${path}"\n`;

const resaved = (name, content, expected) => single("saved", name, content, { ...SUM_WORKS, ...expected });

/** The first file listed is the one to run. */
const laidOut = (name, files) => ({
  name,
  kind: "saved",
  files,
  args: [Object.keys(files)[0]],
  ...SUM_WORKS,
});

/** May work, or may be refused with a message that names the cause. */
const nearMiss = (name, content, line, says) => resaved(name, content, { status: [0, 2], line, says });

const saved = [
  resaved("utf8-bom", "\ufeff" + SUM),
  resaved("utf16le-bom", utf16le(crlf(SUM))),
  resaved("utf16be-bom", utf16le(SUM).swap16()),
  // 0x80 (euro) and 0x96 (en dash) are where Windows-1252 differs from Latin-1.
  resaved(
    "windows-1252",
    bytes(SUM.replace("running total", "soma at\xe9 aqui\x85").replace("Sum", "Pre\xe7o \x96 \x80")),
    { stdout: "Preço – €: 55" },
  ),
  // The comment's last character ends in 0x5C, which alone would be a backslash.
  resaved("gbk-comments", bytes(SUM.replace("running total", "\xd1\xad\xbb\xb7\xc7\xf3\xba\xcd\x81\x5c"))),
  resaved("crlf", crlf(SUM)),
  resaved("lone-cr", SUM.replaceAll("\n", "\r")),
  resaved("tabs-and-no-final-newline", SUM.replace(/^ +|(?<=,) | (?=\$)/gm, "\t").trimEnd()),
  resaved("form-feed", SUM.replace("show:", "\f\nshow:")),
  resaved("trailing-ctrl-z", crlf(SUM) + "\x1a"),
  resaved("non-breaking-spaces", SUM.replace(/ (?!"$)/gm, "\u00a0")),
  resaved("zero-width-spaces", SUM.replace("bgtz", "\u200bbgtz").replace("jal show", "jal show\u200b")),
  resaved("ideographic-spaces", SUM.replaceAll("    ", "\u3000\u3000")),
  resaved(
    "upper-case",
    SUM.replace(/^ +[.a-z]+|\.asciiz|\$\w+/gm, (word) => word.toUpperCase()),
  ),
  resaved("accented-labels", SUM.replaceAll("loop", "laço").replaceAll("title", "título")),
  laidOut("path-with-spaces-and-accents", { "Área de Trabalho/exercício 1 (cópia).s": SUM }),
  laidOut("upper-case-ending", { "LAB1.ASM": SUM }),
  laidOut("txt-ending", { "lab1.asm.txt": SUM }),
  laidOut("include-with-backslash", { "prog.asm": including("lib\\tools.asm"), "lib/tools.asm": SUM_SHOW }),
  laidOut("include-in-other-case", { "prog.asm": including("Tools.asm"), "tools.asm": SUM_SHOW }),
  laidOut("include-beside-includer", {
    "lab/prog.asm": including("lib/all.asm"),
    "lab/lib/all.asm": '.include "tools.asm"\n',
    "lab/lib/tools.asm": SUM_SHOW,
  }),

  nearMiss("smart-quotes", SUM.replace('"Sum: "', "\u201cSum: \u201d"), 3, /quot|U\+201[CD]/i),
  nearMiss("en-dash-as-minus", SUM.replace("-1", "\u20131"), 11, /dash|minus|hyphen|U\+2013/i),
  nearMiss("full-width-comma", SUM.replace("$t0, 10", "$t0\uff0c10"), 7, /\bcommas?\b|full.?width|U\+FF0C/i),
  nearMiss("slash-comments", SUM.replace("# running", "// running"), 10, /comment/i),
  nearMiss("semicolon-comments", SUM.replace("# running", "; running"), 10, /comment|semicolon/i),
  nearMiss("markdown-fences", "```mips\n" + SUM + "```\n", 1, /fence|markdown|back.?(tick|quote)|code block/i),
  nearMiss(
    "pasted-line-numbers",
    source(
      SUM.trimEnd()
        .split("\n")
        .map((text, i) => `${i + 1} ${text}`),
    ),
    1,
    /line.?number|numbered|(start|begin)s? with a (number|digit)/i,
  ),
];

// ---------------------------------------------------------------- typed

const ADD_TWO = program([call(5), "move $t0, $v0", call(5), "add $t0, $t0, $v0", printInt("$t0")]);
const FIRST_READ = 6; // line of the first syscall in ADD_TWO and ECHO_FLOAT
const SECOND_READ = 9;
const ECHO_FLOAT = program([call(6), "mov.s $f12, $f0", call(2)]);

const echoLine = (size) => [
  "la $a0, buffer",
  `li $a1, ${size}`,
  ...call(8),
  ...printChar("["),
  ...printString("buffer"),
  ...printChar("]"),
];
const echoLines = (count, size) =>
  program(
    times(count, () => echoLine(size)),
    ["buffer: .space 64"],
  );

const NOT_A_NUMBER = /integer|number|numeric|float|digit/i;
const typing = (name, text, stdin, expected) => single("typed", name, text, { stdin, status: 0, ...expected });

const typed = [
  typing("int-crlf", ADD_TWO, "12\r\n30\r\n", { stdout: "42" }),
  typing("int-spaces-and-plus", ADD_TWO, "  37 \t\n+5\n", { stdout: "42" }),
  typing("int-no-final-newline", ADD_TWO, "12\n30", { stdout: "42" }),
  typing("int-after-blank-line", ADD_TWO, "\n12\n30\n", { stdout: "42" }),
  typing("two-ints-on-a-line", ADD_TWO, "12 30\n", {
    status: [0, 3],
    stdout: "42",
    line: FIRST_READ,
    says: NOT_A_NUMBER,
  }),
  typing("int-letters", ADD_TWO, "12\nthirty\n", { status: 3, stdout: "", line: SECOND_READ, says: NOT_A_NUMBER }),
  typing("int-out-of-range", ADD_TWO, "4294967338\n0\n", {
    status: 3,
    stdout: "",
    line: FIRST_READ,
    says: /range|too (large|big)|32.bit|\bfit|(invalid|not an?( valid)?) integer/i,
  }),
  typing("int-end-of-input", ADD_TWO, "12\n", {
    status: 3,
    stdout: "",
    line: SECOND_READ,
    says: /end of (\w+ )?(input|file)|\bEOF\b|no (more )?input|input (\w+ )?(ended|exhausted|empty|closed)|ran out/i,
  }),
  typing("float-decimal-comma", ECHO_FLOAT, "3,5\n", {
    status: [0, 3],
    stdout: "3.5",
    line: FIRST_READ,
    says: /\bcomma\b|decimal|float|number/i,
  }),
  typing("string-crlf", echoLines(2, 64), "Ada\r\nLovelace\r\n", { stdout: "[Ada\n][Lovelace\n]" }),
  typing("string-utf8", echoLines(1, 64), "João 你好\n", { stdout: "[João 你好\n]" }),
  // As in MARS, what does not fit is dropped rather than left for the next read.
  typing("string-overlong", echoLines(2, 8), "abcdefghij".repeat(1000) + "\nnext\n", { stdout: "[abcdefg][next\n]" }),
  typing(
    "char-after-int-crlf",
    program([call(5), printInt("$v0"), call(12), "move $a0, $v0", call(11)]),
    "7\r\ny\r\n",
    {
      stdout: "7y",
    },
  ),
];

// ---------------------------------------------------------------- mistake

const refused = (name, text, says) => marked("mistake", name, text, { status: 2, stdout: "", says });

/** Prints "1" and then faults: what was printed before the fault must not be lost. */
const faults = (name, body, says, data) =>
  marked("mistake", name, program(["li $a0, 1", call(1), ...body], data), { status: 3, stdout: "1", says });

const PNG_START = bytes("\x89PNG\r\n\x1a\n\0\0\0\rIHDR");

const mistake = [
  refused("misspelt-label", program([">>j fnish", "finish:"]), /fnish/),
  refused("misspelt-mnemonic", program(["li $v0, 1", ">>sycall"]), /sycall/),
  refused("misspelt-register", program([">>li $vo, 1"]), /register|\$v0/i),
  refused("missing-dollar", program([">>add $t2, t0, $t1"]), /register|dollar|\$t0/i),
  refused("missing-colon", program([], ['>>greeting .asciiz "hi"']), /colon|label|greeting:|['"`]:['"`]/i),
  // MARS lets this one through, and silently drops the string's last character.
  refused(
    "unterminated-string",
    program([], ['>>first: .asciiz "hello', 'second: .asciiz "world"']),
    /unterminated|unclosed|not (closed|terminated)|never (closed|ends)|closing|quot/i,
  ),
  refused(
    "duplicate-label",
    program(["again: nop", "nop", ">>again: nop"]),
    /already|duplicate|twice|redefin|more than once/i,
  ),
  refused(
    "missing-end-macro",
    source(">>.macro done", EXIT, MAIN, "done"),
    /end_macro|unterminated|unclosed|never (closed|ends)/i,
  ),
  refused(
    "instruction-in-data",
    source(".data", "count: .word 3", "main:", ">>lw $a0, count", EXIT),
    /\.text|\.data|(data|text) (segment|section)/i,
  ),
  refused("immediate-out-of-range", program([">>sll $t0, $t0, 32"]), /range|too (large|big)|\b31\b|\bfit/i),
  refused(
    "missing-include",
    program(['>>.include "macros.asm"']),
    /not found|no such|cannot|can't|could not|unable|exist|missing|error reading/i,
  ),

  faults("unaligned-load", ["la $t0, list", ">>lw $t1, 1($t0)"], /align|multiple of (4|four)/i, ["list: .word 1, 2"]),
  faults("null-pointer", [">>lw $t1, 0($zero)"], /null|0x0+\b|address 0\b/i),
  faults("store-into-text", ["la $t0, main", ">>sw $zero, 0($t0)"], /text|\bcode\b|read.only/i),
  faults("jump-to-garbage", ["li $ra, 0x1234", ">>jr $ra"], /0x0*1234/i),
  faults("add-overflow", ["li $t0, 0x7fffffff", ">>addi $t0, $t0, 1"], /overflow/i),
  faults("unknown-syscall", ["li $v0, 99", ">>syscall"], /\b99\b/),
  faults("random-bad-bound", ["li $a0, 0", "li $a1, 0", "li $v0, 42", ">>syscall"], /bound|range|positive|\$a1/i),
  marked("mistake", "runaway-recursion", program(["addi $sp, $sp, -32", ">>sw $ra, 0($sp)", "jal main"]), {
    status: [3, 4],
    says: /stack|recurs/i,
  }),

  single("mistake", "empty-file", "", { status: 2, stdout: "", says: /empty|no (instruction|code|program)|nothing/i }),
  single(
    "mistake",
    "binary-file",
    Buffer.concat([PNG_START, Buffer.from(times(20_000, (i) => (i * i * 31 + (i >> 3)) & 255))]),
    {
      status: [1, 2],
      says: /binary|not (\w+ ){0,4}(text|source|assembly)|\bNUL/i,
    },
  ),
  {
    name: "folder-without-sources",
    kind: "mistake",
    files: { "handin/report.md": "My report\n" },
    args: ["handin"],
    status: [1, 2],
    says: /folder|directory|no (\S+ ){0,4}(files?|sources?)/i,
  },
];

// ---------------------------------------------------------------- limit

const TOO_BIG =
  /too (large|big|many|much|long|deep)|limit|exceed|range|\bfit|more than|larger than|at most|maximum|out of memory/i;
const either = (...patterns) => new RegExp(patterns.map((each) => each.source).join("|"), "i");
const ENDLESS = either(/recurs|cycl|circular|itself|loop|deep|depth/, TOO_BIG);

const tooBig = (name, text, says = TOO_BIG) => marked("limit", name, text, { status: 2, stdout: "", says });
const large = (name, content, stdout) => single("limit", name, content, { status: 0, stdout });

/** Forty macros, each calling the one before twice. */
const doublingMacros = source(
  [".macro m0", "nop", ".end_macro"],
  times(40, (i) => [`.macro m${i + 1}`, `m${i}`, `m${i}`, ".end_macro"]).flat(),
  MAIN,
  "m40",
  EXIT,
);

const PIXELS = 512 * 512;
const pixel = (i) => (i * 40503) & 0xffffff;
const PIXEL_SUM = String(times(PIXELS, (i) => pixel(i)).reduce((sum, value) => (sum + value) | 0));

/** Adds up a 512 x 512 bitmap written `perLine` words to a line. */
function bitmap(perLine) {
  const hex = (i) => "0x" + pixel(i).toString(16).padStart(8, "0");
  const rows = times(PIXELS / perLine, (row) => ".word " + times(perLine, (i) => hex(row * perLine + i)).join(", "));
  return program(
    [
      ["la $t0, image", `li $t1, ${PIXELS}`, "li $t2, 0"],
      ["next: lw $t3, 0($t0)", "addu $t2, $t2, $t3", "addiu $t0, $t0, 4", "addiu $t1, $t1, -1", "bgtz $t1, next"],
      printInt("$t2"),
    ],
    ["image:", ...rows],
  );
}

const DEEP_RECURSION = source(
  MAIN,
  "li $a0, 100000",
  "jal depth",
  printInt("$v0"),
  EXIT,
  ["depth: li $v0, 0", "beqz $a0, return"],
  ["addi $sp, $sp, -8", "sw $ra, 0($sp)", "addi $a0, $a0, -1", "jal depth"],
  ["addi $v0, $v0, 1", "lw $ra, 0($sp)", "addi $sp, $sp, 8", "return: jr $ra"],
);

const ROW = "0123456789".repeat(10).slice(0, 99);

const limit = [
  single("limit", "recursive-macro", source(".macro again", "nop", "again", ".end_macro", MAIN, "again", EXIT), {
    status: 2,
    stdout: "",
    says: ENDLESS,
  }),
  single("limit", "exponential-macros", doublingMacros, { status: 2, stdout: "", says: either(/expan/, TOO_BIG) }),
  {
    name: "include-cycle",
    kind: "limit",
    files: { "prog.asm": program(['.include "a.asm"']), "a.asm": '.include "b.asm"\n', "b.asm": '.include "a.asm"\n' },
    args: ["prog.asm"],
    status: 2,
    stdout: "",
    says: ENDLESS,
  },
  single("limit", "eqv-cycle", source(".eqv WIDTH HEIGHT", ".eqv HEIGHT WIDTH", MAIN, "li $a0, WIDTH", call(1), EXIT), {
    status: 2,
    stdout: "",
    says: ENDLESS,
  }),
  tooBig("huge-space", program([], [">>buffer: .space 2000000000"])),
  tooBig("huge-word-repeat", program([], [">>table: .word 0:1000000000"])),
  tooBig("huge-align", program([], [".byte 1", ">>.align 31", "value: .word 2"]), either(/alignment|between/, TOO_BIG)),
  tooBig(
    "nested-parentheses",
    program([`>>lw $t0, ${"(".repeat(10_000)}$sp${")".repeat(10_000)}`]),
    either(/paren|nest|operand|expected/, TOO_BIG),
  ),
  single("limit", "five-megabyte-line", () => program(["x".repeat(5_000_000)]), {
    status: 2,
    stdout: "",
    line: 5,
    says: either(/unknown|recogni[sz]ed|instruction/, TOO_BIG),
  }),
  marked("limit", "sbrk-forever", program(["li $a0, 1048576", "li $v0, 9", ">>syscall", "sw $a0, 0($v0)", "j main"]), {
    status: [3, 4],
    says: /heap|memory|sbrk/i,
  }),
  single("limit", "endless-loop", program(["li $a0, 1", call(1), "spin: j spin"]), {
    args: ["prog.asm", "--max-steps", "1000000"],
    status: 4,
    stdout: "1",
    says: /step|instructions|limit/i,
  }),

  large("100k-lines", () => program([times(100_000, () => "addiu $t0, $t0, 1"), printInt("$t0")]), "100000"),
  large(
    "20k-labels",
    () => program([times(20_000, (i) => `step${i}: addiu $t0, $t0, 1\nj step${i + 1}`), "step20000:", printInt("$t0")]),
    "20000",
  ),
  large("bitmap-on-one-line", () => bitmap(PIXELS), PIXEL_SUM),
  large("bitmap-on-many-lines", () => bitmap(8), PIXEL_SUM),
  large("recursion-100k-deep", DEEP_RECURSION, "100000"),
  large(
    "five-megabytes-of-output",
    program(
      ["li $t0, 50000", "next:", printString("row"), "addiu $t0, $t0, -1", "bgtz $t0, next"],
      [`row: .asciiz "${ROW}\\n"`],
    ),
    `${ROW}\n`.repeat(50_000),
  ),
];

export const cases = [...saved, ...typed, ...mistake, ...limit];
