// What people who know gdb type without thinking.
import { describe, expect, test } from "vitest";
import { commandsMeant } from "../../src/console/commands/table.js";
import { debugging, FACTORIAL } from "./support.js";

const stateOf = ({ machine }) => [machine.pc, machine.calls.depth, ...machine.registers];

const ROUTINES = `.data
count: .word 0
.text
main:  li $s0, 5
       jal bump
       li $v0, 10
       syscall
bump:  li $s0, 99
       lw $v0, count
       addi $v0, $v0, 1
       sw $v0, count
       jr $ra
fifth: lw $v0, 16($sp)
       jr $ra
first: lb $v0, ($a0)
       jr $ra
twice: add.d $f0, $f12, $f12
       jr $ra
bad:   lw $v0, ($zero)
       jr $ra
`;

describe.each([{}, { engine: "eager" }])("call, with %j", (options) => {
  test("gives the result, and puts the registers back", () => {
    const { last, session, value } = debugging(FACTORIAL, options);
    last("next 3");
    const before = stateOf(session);
    expect(last("call fact(2 + 3)")).toBe("fact(2 + 3) = 120\n");
    expect(stateOf(session)).toEqual(before);
    expect(value("$")).toBe(120);
    expect(last("p/x fact(4)")).toBe("fact(4) = 0x18\n");
    expect(last("c")).toContain("1126\nThe program ended");
    expect(last("profile")).toMatch(/fact\b.* 21\b/);
  });

  test("is replayed, and can be gone back over", () => {
    const { last, session, value, lineAfter } = debugging(ROUTINES, options);
    last("step", "call bump()");
    const after = stateOf(session);
    expect([value("*count"), value("$s0")]).toEqual([1, 5]);
    expect(lineAfter("rs")).toBe(12);
    expect(last("rc", "p *count")).toBe("*count = 0\n");
    expect(last("c")).toContain("Your call has returned with $v0 = 1");
    expect(stateOf(session)).toEqual(after);
    expect([lineAfter("rn"), value("*count")]).toEqual([4, 0]);
  });

  test("stops at a breakpoint, where another can be made", () => {
    const { last, session } = debugging(FACTORIAL, options);
    const before = stateOf(session);
    expect(last("tbreak done", "call fact(1)")).toContain("The run is still inside fact(1)");
    expect(last("bt")).toContain("#2  main() at your `call`");
    expect(last("call fact(3)")).toBe("fact(3) = 6\n");
    expect(last("c")).toContain("Your call has returned with $v0 = 1");
    expect(stateOf(session)).toEqual(before);
  });
});

test("call passes strings, reals and a fifth argument, and one that fails can be given up", () => {
  const { last, session } = debugging(ROUTINES);
  const before = stateOf(session);
  expect(last("call fifth(1, 2, 3, 4, 55)")).toContain("= 55\n");
  expect(last('call first("A,  b")')).toContain('("A,  b") = 65\n');
  expect(last("call twice(1.25)")).toContain("= 2.5\n");
  expect(last("call bad()")).toContain("`return` gives it up");
  last("return");
  expect(stateOf(session)).toEqual(before);
});

test("call turns the checks off, and says so", () => {
  expect(debugging(FACTORIAL, { check: {} }).last("call fact(3)")).toMatch(/^The checks are off.*\nfact\(3\) = 6\n$/);
});

test("return gives the caller its registers, whether or not they were saved, and is replayed", () => {
  const { last, value, lineAfter, session } = debugging(ROUTINES);
  expect(lineAfter("step 3", "return 7")).toBe(6);
  expect([value("$s0"), value("$v0"), session.machine.calls.depth]).toEqual([5, 7, 0]);
  const after = stateOf(session);
  last("rc", "stepi 3");
  expect(stateOf(session)).toEqual(after);
  expect(last("return")).toContain("not called by another");
});

test("return leaves the chosen frame", () => {
  const { last, value } = debugging(FACTORIAL);
  const top = value("$sp");
  last("tbreak fact if $a0 == 0 && $s0 == 2", "run", "up 2", "return 9");
  expect(value("$sp")).toBe(top);
  expect(last("c")).toContain("96\nThe program ended");
  expect(last("profile")).toMatch(/fact\b.* 10\b/);
});

test("jump, advance, starti, break +1 and clear", () => {
  const { last, lineAfter, value } = debugging(ROUTINES);
  expect(lineAfter("advance 10")).toBe(10);
  expect(lineAfter("advance fifth")).toBe(6);
  expect(lineAfter("starti", "break +2", "jump 6")).toBe(6);
  expect(value("$s0")).toBe(0);
  expect(last("clear")).toBe("Deleted 1.\n");
  expect(last("clear bump")).toContain("no breakpoint at prog.asm:8");
});

test("arguments last for later runs", () => {
  const { last } = debugging("main: nop\nnop");
  expect(last('set args a "b  c"', "start", "p/s *($a1 + 4)")).toContain('"b  c"');
  expect(last("step", "start", "p $a0")).toBe("$a0 = 2\n");
  expect(last("start x", "p $a0")).toBe("$a0 = 1\n");
  expect(last("set args", "start", "p $a0")).toBe("$a0 = 0\n");
  expect(debugging(".data\nargs: .word 0\n.text\nnop").last("set args = 5")).toBe("[args] = 5\n");
});

test("commands run at each hit, up to one that moves, and not going backwards", () => {
  const { last, value } = debugging(FACTORIAL);
  last(
    "set $n = 0",
    "break 15",
    "commands",
    "silent",
    "set $n++",
    'printf "[%d]", $v0',
    "continue",
    "echo never",
    "end",
  );
  expect(last("run")).toMatch(/^\[1\]\n1\n\[1\]\n1\n\[2\]\n2\n\[6\]\n6\nThe program ended/);
  expect(last("rc")).toContain("Breakpoint 1");
  expect(value("$n")).toBe(4);
  expect(last("info break")).toContain("     set $n++\n");
});

test("Ctrl-C ends commands that would go on for ever", () => {
  const { last, type } = debugging("main: nop\nb main");
  last("break main", "commands", "silent", "c", "end");
  expect(type("run", 50)).toContain("Interrupted.");
});

test("dprintf prints once at each pass, however the run moves, and stops nothing", () => {
  const passes = (text: string) => text.match(/<\d>/g)?.join("");
  for (const motion of ["continue", "next", "stepi"]) {
    const { last, session } = debugging(FACTORIAL);
    last('dprintf loop, "<%d>\\n", $s0');
    let text = "";
    while (!session.history.runner.ending) text += last(motion);
    expect(passes(text)).toBe("<0><1><2><3>");
    expect(last("rc")).toMatch(/^This is the start/);
    expect(last("c")).toMatch(/^<0>\n<1>\n<2>\n<3>\nThe program ended/);
  }
});

test.each([
  ['printf "%5d|%-4x|%#o|%04d|%u%%\\n", 42, 255, 8, -7, -1', "   42|ff  |010|-007|4294967295%"],
  [`printf "%c%s  %.1s", ',', "a,b", name`, ",a,b  n"],
  ['printf "%.2f %e %g %g %g", *half, 1234.5, 100000, 1e+6, 0.0001', "0.50 1.234500e+03 100000 1e+06 0.0001"],
  ['printf "%d"', "error: the format takes 1 value, but is given 0"],
  ['echo a  "b"\\n', "a  b"],
  ["p *table@4", "*table@4 = {1, 1, 2, 6}"],
  ["p/x table[2]@1+1", "table[2]@1+1 = {0x2, 0x6}"],
  ["p/c *(char *)name@2", "*(char *)name@2 = {110 'n', 33 '!'}"],
  ['printf "%hhd %hu %.2f %.0f %.0f %.1e", 255, -1, 0.125, 2.5, 3.5, 125', "-1 65535 0.12 2 4 1.2e+02"],
  ["p '@'", "'@' = 64"],
  ["find table, +16, 1", "0x10010000 <table>\n0x10010004 <table+4>\nFound in 2 places."],
  ['find table, half, "!\\n"', "0x10010011 <name+1>\nFound in 1 place."],
  ["find table, +15, 6", "It is nowhere in that range."],
  ["info line 12", "prog.asm:12 starts at 0x00400000 <main> and ends before 0x00400004 <loop>."],
  ["info symbol table + 4", "table+4 in section .data"],
  ["info address main", "main is at 0x00400000, in section .text."],
  ["info variables ^t", "0x10010000  table  16 bytes      prog.asm:8"],
])("%s", (line, shown) => {
  expect(debugging(FACTORIAL).last("run", line)).toBe(`${shown}\n`);
});

test("info functions leaves out the labels of branches, and disassemble takes /r", () => {
  const { last } = debugging(FACTORIAL);
  expect(last("info functions").match(/ [a-z]+ /g)).toEqual([" main ", " fact "]);
  expect(last("disassemble/r fact")).toBe(last("disassemble fact"));
});

test("$ and variables are the debugger's, and a slip of a register is not one", () => {
  const { last, value, session } = debugging(FACTORIAL);
  last("p 3", "p $ * 2", "set $i = $ + $$", "set $i *= 2");
  expect([value("$i"), session.edits]).toEqual([18, 0]);
  for (const slip of ["$t10", "$vo"]) expect(last(`set ${slip} = 1`)).toContain("there is no register");
  expect(last("set $t0 = 4", "set $t0 <<= 1")).toBe("$t0 = 8\n");
});

test("an array leaves its address in $, and += adds to what a label holds", () => {
  const { last } = debugging(FACTORIAL);
  expect(last("p table[1]@2", "x/1dw $")).toBe("0x10010004 <table+4>:  0\n");
  expect(last("set table += 4", "set table++")).toBe("[table] = 5\n");
  expect(last("set half *= 3")).toBe("[half] = 1.5\n");
});

test("a routine's result is the one of $v0 and $f0 that its code writes last", () => {
  const { last } = debugging(
    "main: nop\nreal: li $v0, 3\nmtc1 $v0, $f0\ncvt.s.w $f0, $f0\njr $ra\nwhole: mtc1 $a0, $f0\nmfc1 $v0, $f0\njr $ra",
  );
  expect([last("p real()"), last("p whole(4)")]).toEqual(["real() = 3.0\n", "whole(4) = 4\n"]);
});

test("a call may have a cast, and two calls are not one", () => {
  const { last, session } = debugging(FACTORIAL);
  expect(last("call fact(1) + fact(2)")).toMatch(/^error/);
  expect(session.edits).toBe(0);
  expect(last("call (int)fact(')' - (38))")).toMatch(/ = 6\n$/);
});

test("breakpoints are named as in gdb: by ranges, and after the word", () => {
  const { last } = debugging(FACTORIAL);
  last("b 13", "b 14", "b 15", "watch -l table", "display $t0");
  expect(last("d 2", "dis 1-3")).toBe("Disabled 1, 3.\n");
  expect(last("delete display 1", "info display")).toBe("There are no displays.\n");
  expect(last("delete breakpoints")).toBe("Deleted 1, 3, 4.\n");
});

test("a list is quiet to its last command, and one that is too long is not carried out", () => {
  const { last, session } = debugging(FACTORIAL);
  expect(last("set $n = 0", "tb fact", "commands", "silent", "set $n++", "END # done", "run")).toBe("");
  expect(last("start", "b fact", "commands", ...Array(1003).fill("step"), "end")).toContain("at most 1,000");
  expect(session.machine.steps).toBe(0);
});

test("info frame says once that $sp is broken", () => {
  expect(
    debugging(FACTORIAL)
      .last("step 3", "set $sp = 8", "info frame")
      .match(/no memory/g),
  ).toHaveLength(1);
});

test("source stops at the first error, and names its line", () => {
  const files = {
    a: ["break fact", "commands", "  echo hit\\n", "end", "", "run", "source b", "echo never"],
    b: ["# note", "p nothing"],
    c: ["source c"],
  };
  const { last } = debugging(FACTORIAL, { frontEnd: { disk: { linesOf: (path) => files[path] } } });
  expect(last("source a")).toMatch(/\nhit\nerror: b:2: there is no label or constant `nothing`\n$/);
  expect(last("source c")).toContain("nested more than 10 deep");
});

test.each([
  ["layout", "needs a terminal"],
  ["source a", "needs the disk"],
  ["run < a", "needs the disk"],
  ["ptype table", "`ptype` is a command of gdb's that this debugger lacks"],
  ["bt full", "`backtrace full` is a command of gdb's"],
  ["enable once 1", "`tbreak`"],
  ["!ls", "another terminal"],
  ["find/h table, +16, 0.5", "a real does not fit"],
  ["info functions (.*)*x", "repeats too much"],
  ["info locals", "`frame` shows"],
  ["set print pretty on", "`set print` is a command of gdb's"],
])("%s says why it cannot be done", (line, words) => {
  expect(debugging(FACTORIAL).last(line)).toContain(words);
});

test("every start of a name that the first release accepted means what it did", () => {
  const everyday = `run start continue step next stepi nexti finish until reverse-continue reverse-step reverse-next
    reverse-stepi reverse-nexti reverse-finish break tbreak watch catch condition ignore delete disable enable info print
    display undisplay set why x grid list disassemble backtrace frame up down reload help quit`.split(/\s+/);
  const models = ["pipeline", "cache", "predictor", "profile", "explain"];
  const aliases = "r c s n si ni fin u rc rs rn rsi rni b br tb wa d dis en i p disp l disas bt where f h q exit".split(
    " ",
  );
  for (const alias of aliases) expect(everyday).toContain(commandsMeant(alias)[0].name);
  for (const name of [...everyday, ...models])
    for (let length = 1; length <= name.length; length++) {
      const start = name.slice(0, length);
      const begun = [everyday, models]
        .map((names) => names.filter((each) => each.startsWith(start)))
        .find((names) => names.length > 0)!;
      if (begun.length > 1 || aliases.includes(start)) continue;

      expect(commandsMeant(start).map((each) => each.name)).toEqual(begun);
    }
  const { last } = debugging(FACTORIAL);
  expect(last("i a")).toBe(last("info all-registers"));
  expect(last("i f")).toContain(last("info float"));
});
