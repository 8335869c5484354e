import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../../src/console/commands/table.js";
import { debugging, FACTORIAL } from "./support.js";

const TRANSCRIPTS = {
  running: [
    "start",
    "step",
    "",
    "next",
    "next 2",
    "stepi",
    "nexti 2",
    "until 19",
    "until",
    "finish",
    "continue",
    "continue",
  ],
  stopping: [
    "break fact if $a0 == 2",
    "tbreak 4",
    "watch table[2]",
    "catch syscall exit",
    "run",
    "c",
    "ignore 1 9",
    "c",
    "info breakpoints",
    "disable 3",
    "c",
    "delete",
    "i b",
  ],
  looking: [
    "break done if $v0 == 2 && $s0 == 3",
    "run",
    "backtrace",
    "up",
    "frame 0",
    "list",
    "",
    "disassemble",
    "x/4dw table",
    "x/s name",
    "x/4xb name",
    "x/fg half",
    "x/2i $pc",
    "display/x $sp",
    "display grid table 2 2",
    "until 17",
    "until 17",
    "info display",
    "undisplay",
    "break 21",
    "c",
    "info registers",
    "info registers f2 $hi",
    "info cp0",
  ],
  backwards: [
    "run",
    "reverse-stepi",
    "watch table[3]",
    "reverse-continue",
    "why $v0",
    "reverse-next 2",
    "delete",
    "next",
    "reverse-step",
    "reverse-finish",
    "reverse-continue",
    "continue",
  ],
  help: ["help", "help watch", "help lw", "help b", "help syscall 42", "help bactrace"],
};

test.for(Object.entries(TRANSCRIPTS))("the transcript of %s reads as reviewed", async ([name, commands]) => {
  await expect(debugging(FACTORIAL).transcript(...commands)).toMatchFileSnapshot(`transcripts/${name}.txt`);
});

describe.each(["interpreter", "eager", "stepper"])("on the %s engine", (engine) => {
  const session = (source = FACTORIAL, options = {}) => debugging(source, { engine, ...options });

  test("step goes into a call, next goes over it, and a macro is one line", () => {
    const { lineAfter } = session();
    expect([lineAfter("step 3"), lineAfter("start", "next 3"), lineAfter("next 2"), lineAfter("step")]).toEqual([
      24, 15, 17, 18,
    ]);
  });

  test("next, finish and their reverses keep to their own level of a recursion", () => {
    const { lineAfter, value, last } = session();
    last("tbreak 30 if $s0 == 3", "run");
    expect([lineAfter("next"), value("$v0")]).toEqual([31, 2]);
    expect([lineAfter("reverse-next"), value("$a0")]).toEqual([30, 2]);
    expect([lineAfter("step 3", "finish"), value("$v0")]).toEqual([31, 2]);
    expect([lineAfter("reverse-step", "reverse-finish"), value("$a0")]).toEqual([30, 2]);
    expect([lineAfter("step", "up", "finish"), value("$v0")]).toEqual([15, 6]);
  });

  test("a breakpoint stops next and reverse-next inside the call", () => {
    const { lineAfter } = session();
    expect([lineAfter("next 2", "break done", "next"), lineAfter("next", "next", "reverse-next 5")]).toEqual([35, 35]);
  });

  test("run stops at a breakpoint on the first instruction, and continue leaves it", () => {
    const { session: state, last } = session();
    expect([last("break main", "run"), state.machine.steps]).toEqual([expect.stringContaining("Breakpoint 1"), 0]);
    expect(last("continue")).toContain("ended with status 0");
  });

  test("counts, ignore and conditions choose the hit, in both directions", () => {
    const { last, value } = session();
    expect([last("break 15", "run", "continue 2"), value("$s0")][1]).toBe(2);
    expect([last("ignore 1 1", "reverse-continue"), value("$s0")][1]).toBe(0);
    expect([last("condition 1 $v0 == 6", "continue"), value("$s0")][1]).toBe(3);
  });

  test("a watchpoint stops after the write going forwards, and before it going backwards", () => {
    const { lineAfter, value } = session();
    expect([lineAfter("watch table[3]", "run"), value("table[3]")]).toEqual([17, 6]);
    expect([lineAfter("next 2", "reverse-continue"), value("table[3]")]).toEqual([16, 0]);
  });

  test("a watchpoint sees part of a word written, and a syscall's write, but not the same value again", () => {
    const source =
      ".data | w: .word 0 | .text | sw $zero, w | li $t0, 1 | sb $t0, w+2 | la $a0, w | li $a1, 2 | li $v0, 8 | syscall | nop";
    const { last } = session(source, { input: ["A\n"] });
    expect(last("watch w", "run")).toMatch(/from 0 to 65536\n  written by prog.asm:6/);
    expect(last("continue")).toMatch(/to 65601\n  written by prog.asm:10/);
  });

  test("a breakpoint set in hot code takes effect, in both directions", () => {
    const { last, value } = session("main: addiu $t0, $t0, 1 | addiu $t1, $t1, 2 | j main");
    last("stepi 3000000", "break 2 if $t0 == 1000500", "continue");
    expect([value("$t0"), value("$t1")]).toEqual([1_000_500, 2_000_998]);
    expect([last("condition 1 $t0 == 7", "reverse-continue"), value("$t1")][1]).toBe(12);
  });

  test("a watchpoint set after the code is hot catches its one store among many, in both directions", () => {
    const { last, value } = session(
      "main: lui $t0, 0x1001 | fill: addiu $t1, $t1, 1 | sh $t1, ($t0) | addiu $t0, $t0, 2 | j fill",
    );
    expect(last("stepi 400000", "watch *(short *)0x10110006", "continue")).toContain("written by prog.asm:3");
    expect(value("$t0")).toBe(0x10110006);
    expect([last("stepi 400000", "reverse-continue"), value("$t0")]).toEqual([
      expect.stringContaining("from 0 to 4"),
      0x10110006,
    ]);
  });

  test("a fault keeps the state, and can be gone back from or mended", () => {
    const { last, lineAfter } = session("li $t0, 2 | lw $t1, ($t0) | move $a0, $t1 | li $v0, 1 | syscall");
    expect(last("run")).toContain("small number");
    expect(last("step")).toContain("cannot go on");
    expect([lineAfter("why $t0"), last("continue")]).toEqual([2, expect.stringContaining("cannot go on")]);
    expect(lineAfter("reverse-step")).toBe(1);
    expect(last("continue", "set $t0 = $gp", "set *$gp = 41 + 1", "continue")).toMatch(/^42\n/);
  });

  test("Ctrl-C stops a run where it is, and a search where it began", () => {
    const { type, last, value, session: state } = session("main: addiu $t0, $t0, 1 | j main");
    expect(type("run", 3)).toContain("Interrupted");
    const { steps } = state.machine;
    expect(value("$t0")).toBe(Math.ceil(steps / 2));
    expect([type("why $t1", 2), state.machine.steps]).toEqual(["Interrupted.\n", steps]);
    expect(last("why $t1")).toContain("from the start");
  });
});

test("with delay slots, next and finish return past the slot", () => {
  const { lineAfter } = debugging("main: jal f | li $a0, 1 | nop | li $v0, 10 | syscall | f: jr $ra | nop", {
    delaySlots: true,
  });
  expect([lineAfter("next"), lineAfter("reverse-next"), lineAfter("step 2", "finish")]).toEqual([3, 1, 3]);
});

describe("on the R2000", () => {
  const SOURCE =
    ".set noreorder | main: li $t0, 7 | jal f | move $a0, $t0 | jal f | li $a0, 8 | jal f | lw $a0, 1($zero) | f: nop | jr $ra | add $v0, $a0, $a0";
  const r2000 = (source = SOURCE) => debugging(source, { isa: "r2000" });

  test("a delay slot belongs to the routine that it is written in, and says what comes next", () => {
    const { type } = r2000();
    expect(type("step 2")).toMatch(
      /^main at prog.asm:4.*\n {2}in a delay slot: after this, the run goes to prog.asm:9/,
    );
    expect(type("step 3")).toMatch(/^f at prog.asm:11.*\n {2}in a delay slot: after this, the run goes to prog.asm:5/);
    expect(type("continue")).toMatch(/cannot load a word(?![^]*called from)/);
  });

  test("an argument that the slot sets is never shown with its old value", () => {
    const { type } = r2000();
    const passedAfter = (line) => (type(line), /\$a0 = (.)/.exec(type("bt"))![1]);
    expect(["step 3", "step", "step 5"].map(passedAfter)).toEqual(["7", "?", "8"]);
  });

  test("a conversion's result is shown as an integer too, and a cause in hexadecimal", () => {
    const { type } = r2000("li $t0, -3 | mtc1 $t0, $f0 | break | .ktext 0x80000180 | nop");
    expect(type("step 2")).toContain("$f0: 0.0 -> NaN (the integer -3)");
    expect(type("step")).toContain("$cause: 0x00000000 -> 0x00000024");
  });
});

test.for([
  ["1 + 2 * 3 - 8 / 3 % 4", "5"],
  ["/x -1", "0xffffffff"],
  ["/t 5", "00000000000000000000000000000101"],
  ["/c 'a' + 1", "98 'b'"],
  ["/u -1", "4294967295"],
  ["0x7fffffff + 1 < 0 && !0", "1"],
  ["0 && *0", "0"],
  ["N << 2", "12"],
  ["table", "0x10010000 <table>, which holds 1"],
  ["table[N]", "6"],
  ["&table[1]", "0x10010004 <table+4>"],
  ["*(table + 8)", "2"],
  ["-8($sp)", "3"],
  ["*(char *)name", "110"],
  ["((char *)name)[1]", "33"],
  ["/s name", '"n!\\n"'],
  ["*(double *)half * 3", "1.5"],
  ["$f2.d", "0.5"],
  ["/x $f3", "0x3fe00000"],
  ["$pc", "0x00400044 <loop+64>"],
])("print %s gives %s", ([expression, value]) => {
  expect(debugging(FACTORIAL).last("break 22", "run", `print ${expression}`).split(" = ").at(-1)).toBe(`${value}\n`);
});

describe("why", () => {
  const chain = (source: string, question: string, options = {}) =>
    debugging(source, options).last("run", `why ${question}`);
  const lines = (text: string) => [...text.matchAll(/prog\.asm:(\d+)/g)].map(([, line]) => Number(line));

  test("follows a value through a call, memory and a pseudo-instruction", () => {
    const source =
      "main: li $a0, 0x12345 | jal f | lw $t1, ($gp) | move $s0, $t1 | j end | f: sw $a0, ($gp) | jr $ra | end:";
    expect(lines(chain(source, "$s0"))).toEqual([4, 3, 6, 1]);
    expect(lines(chain(source, "0x10008000"))).toEqual([6, 1]);
  });

  test("names a syscall, even one that gave the value that was there", () => {
    expect(chain("li $v0, 5 | syscall | move $t0, $v0", "$t0", { input: ["5\n"] })).toMatch(
      /prog.asm:2 .*syscall 5 \(read_int\)/,
    );
  });

  test("shows both operands, and goes round a loop once", () => {
    const answer = chain("li $t0, 7 | li $t1, 1 | loop: add $t0, $t0, $t1 | blt $t0, 900000, loop", "$t0");
    expect(answer).toContain("$t0 = 900000, from $t0 = 899999 and $t1 = 1, and likewise before that");
    expect(lines(answer)).toEqual([3, 1]);
  });

  test("passes over a conditional move that did not move", () => {
    expect(lines(chain("li $t0, 1 | li $t1, 2 | movn $t0, $t1, $zero | movz $t2, $t0, $zero", "$t2"))).toEqual([4, 1]);
  });

  test("follows reals, and a quotient", () => {
    expect(
      lines(chain("li $t0, 9 | li $t1, 2 | div $t0, $t1 | mflo $t2 | mtc1 $t2, $f0 | cvt.d.w $f2, $f0", "$f2.d")),
    ).toEqual([6, 5, 4, 3, 1]);
  });

  test("ends at data that the program began with, or at a set", () => {
    expect(chain(".data | n: .word 4 | .text | lw $t0, n", "$t0")).toContain("[n] = 4 from the start");
    expect(debugging("li $t0, 1 | move $t1, $t0").last("step", "set $t0 = 9", "continue", "why $t1")).toContain(
      "$t0 got its value from outside",
    );
  });
});

test("reload follows breakpoints through an edit, and keeps the old program if the new has errors", () => {
  const { files, last, lineAfter } = debugging(FACTORIAL);
  last("break 18", "break done", "break fact", "disable 3", "watch table[9]");
  files["prog.asm"] = FACTORIAL.replace("main:", "bogus\nmain:");
  expect(last("reload")).toContain("old program stays");
  files["prog.asm"] = `# new\n\n${FACTORIAL.replaceAll("done", "out")}`;
  expect(last("reload")).toContain("Breakpoint 2 is deleted");
  expect(lineAfter("run")).toBe(20);
  expect(last("info breakpoints")).toMatch(/^3 .*disabled/m);
});

test("a bare `break` in the middle of a line stays there after `reload`, unless the line's code has changed", () => {
  const { files, last, value } = debugging("main: nop\nli $t0, 0x12345678\nnop");
  last("stepi 2", "break");
  files["prog.asm"] = "main: nop\nnop\nli $t0, 0x12345678\nnop";
  last("reload", "run");
  expect(value("$pc - main")).toBe(12);
  files["prog.asm"] = "main: nop\nnop\nli $t0, 1\nnop";
  last("reload", "run");
  expect(value("$pc - main")).toBe(8);
});

test.for([
  ["stpe", "Did you mean `step`"],
  ["re", "could be"],
  ["lw", "help lw"],
  ["step 0", "not a count"],
  ["break fcat", "Did you mean `fact`"],
  ["break 99", "no instruction at or after"],
  ["break table", "use `watch`"],
  ["break other.asm:3", "no file"],
  ["break fact if $t10", "$t0 to $t9"],
  ["break fact if $t0 = 1", "Compare with =="],
  ["watch 5", "not aligned"],
  ["watch", "expression is missing"],
  ["catch syscall 99", "no syscall"],
  ["delete 1 7", "no breakpoint `7`"],
  ["print t0", "dollar sign"],
  ["print (1", "lacks a `)`"],
  ["print 1/0", "divides by zero"],
  ["print/q 1", "not a format"],
  [`print ${"(".repeat(5000)}`, "too long"],
  ["x/4w 0", "no memory"],
  ["x/99999999w table", "at once"],
  ["grid table 8", "rows and the columns"],
  ["grid table -2 -2", "at once"],
  ["set $zero = 1", "always 0"],
  ["set main = 1", "not in data memory"],
  ["set $pc = table", "no instruction"],
  ["set $t0", "needs a place"],
  ["frame 5", "outermost"],
  ["info regs", "It takes registers"],
  ["print \x1b[2J", "<U+001B>"],
])("%s is refused, and changes nothing", ([line, message]) => {
  const { last, transcript } = debugging(FACTORIAL);
  const state = () => transcript("info registers", "info breakpoints", "x/4w table", "bt");
  last("break done", "run");
  const before = state();
  expect(last(line)).toMatch(/^error: /);
  expect(last(line)).toContain(message);
  expect(state()).toBe(before);
});

test("every example in the help is a command that parses", () => {
  const names =
    ".eqv SIZE 8 | .data | board: .space 256 | count: | buffer: | maze: .space 200 | .text | main: la $s0, board | move $a0, $s0 | jal play";
  const rest = `${"nop | ".repeat(40)}play: nop | printBoard: nop | loop: nop | done: jr $ra`;
  for (const example of COMMANDS.flatMap(({ examples = [] }) => examples)) {
    const { last } = debugging(
      {
        "main.asm": `${names} | ${"nop | ".repeat(12)}.include "play.asm"`,
        "play.asm": rest,
      },
      { frontEnd: { hasKeyboardAndScreen: true, disk: { linesOf: () => [], redirectInput: () => {} } } },
    );
    last("break 12", "break done", "break play", "p 1", "display $t0", "tbreak play", "run", "list play.asm:5");
    expect(last(example), example).not.toContain("error:");
  }
});

test("random commands get an answer or an error, never a crash", () => {
  const word = fc.constantFrom(
    ..."0 1 2 -1 99 1e9 0x10010000 0.5 $t0 $sp $pc $ra $f0 $f2.d $hi fact table name N prog.asm:12 if = == + - * & / ( ) [ ] , : /x /2i /s /fg syscall r constructor (char*)".split(
      " ",
    ),
  );
  const line = fc
    .tuple(fc.constantFrom(...COMMANDS.map(({ name }) => name)), fc.array(word, { maxLength: 3 }))
    .map((parts) => parts.flat().join(" "));
  const law = fc.property(fc.array(line, { minLength: 30, maxLength: 30 }), (lines) => {
    const { type } = debugging(FACTORIAL, { maxSteps: 100_000 });
    for (const each of lines) expect(type(each), each).not.toMatch(/undefined|NaN\b.*\bNaN|\[object/);
  });
  fc.assert(law, { seed: Number(process.env.SEED ?? 1), numRuns: 80 });
});

test("Tab completes commands, labels, registers and subjects", () => {
  const { complete } = debugging(FACTORIAL);
  expect(complete("reverse-st")).toEqual([["reverse-step", "reverse-stepi"], "reverse-st"]);
  expect(complete("b fa")).toEqual([["fact"], "fa"]);
  expect(complete("p 4-$r")).toEqual([["$ra"], "$r"]);
  expect(complete("info br")).toEqual([["breakpoints"], "br"]);
  expect(complete("help sltiu")).toEqual([["sltiu"], "sltiu"]);
});
