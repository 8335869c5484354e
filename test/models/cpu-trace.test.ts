import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { benchWrites } from "../../src/models/cpu-trace/bench-lines.js";
import { TraceComparison } from "../../src/models/cpu-trace/comparison.js";
import { Recorder, type Executed } from "../../src/models/cpu-trace/recorder.js";
import { Sites } from "../../src/models/sites.js";
import { describeDifference } from "../../src/report/cpu-trace/difference.js";
import { benchLines, jsonLines } from "../../src/report/cpu-trace/lines.js";
import { inShell, mipsRun, needs, ROOT, scratch } from "../support/command.js";
import { finish, programOf, start } from "../support/programs.js";

const COMPACT = { layout: "CompactDataAtZero" } as const;

function record(source: string, options = {}, input = "") {
  const runner = start(source, { ...COMPACT, ...options });
  const { machine } = runner;
  const [all, registers]: [Executed[], Int32Array] = [[], machine.registers.slice()];
  machine.watch(new Recorder(machine, (executed) => all.push(executed), true));
  machine.input.feed(new TextEncoder().encode(input));
  finish(runner);
  return {
    all,
    registers,
    sites: new Sites(machine.program),
    lines: all.map(benchLines).join("").split("\n").slice(0, -1),
  };
}

function compare(source: string, lines: string[], options = {}) {
  const { all, registers, sites } = record(source, options);
  const comparison = new TraceComparison(benchWrites(lines), registers);
  for (const executed of all) comparison.take(executed);
  comparison.end();
  return comparison.difference && describeDifference(comparison.difference, sites);
}

const SOURCE = `ori $t1, $0, 0x1205
sw $t1, 0($0)
lw $t2, 0($0)
addu $t3, $t2, $t1
sb $t3, 2($0)`;
const TRACE = [
  "@00003000: $ 9 <= 00001205",
  "@00003004: *00000000 <= 00001205",
  "@00003008: $10 <= 00001205",
  "@0000300c: $11 <= 0000240a",
  "@00003010: *00000000 <= 000a1205",
];

test("a store of a byte shows its whole word", () => expect(record(SOURCE).lines).toEqual(TRACE));

test("a write that changes nothing is listed, but not one to $0, HI or LO, nor a move that is not made", () => {
  const source = `addu $t0, $0, $0 \n addiu $0, $0, 1 \n mult $t0, $t0 \n movn $t1, $sp, $0 \n movz $t1, $0, $0
    bltzal $t0, next \n next: bgezal $t0, end \n end: j end`;
  expect(record(source).lines).toEqual([
    "@00003000: $ 8 <= 00000000",
    "@00003010: $ 9 <= 00000000",
    "@00003018: $31 <= 0000301c",
  ]);
});

test("an R2000's late load is listed at the load", () => {
  const { lines } = record(`.set noreorder\n${SOURCE}`, { isa: "r2000" });
  expect(lines.slice(2, 4)).toEqual([TRACE[2], "@0000300c: $11 <= 00001205"]);
});

test("a syscall's writes are listed", () => {
  const { lines } = record("li $v0, 8 \n li $a0, 2 \n li $a1, 9 \n syscall \n li $v0, 5 \n syscall", {}, "ab\n7\n");
  expect(lines.slice(3)).toEqual([
    "@0000300c: *00000000 <= 62610000",
    "@0000300c: *00000004 <= 0000000a",
    "@00003010: $ 2 <= 00000005",
    "@00003014: $ 2 <= 00000007",
  ]);
});

test.for([
  ["a dialog's string", "li $v0, 54 \n li $a0, 32 \n li $a1, 8 \n li $a2, 9", "ab\n", ["*00000008 <= 000a6261"]],
  ["an empty dialog", "li $v0, 54 \n li $a0, 32 \n li $a1, 8 \n li $a2, 9", "\n", []],
  ["a string with no room", "li $v0, 8 \n li $a0, 8 \n li $a1, 0", "ab\n", []],
] as const)("%s is traced with just the words that are stored", ([, source, input, stores]) => {
  const { lines } = record(`${source} \n syscall`, {}, input);
  expect(lines.flatMap((line) => line.match(/\*.*/) ?? [])).toEqual(stores);
});

test("JSON Lines have every instruction, even one that raises an exception", () => {
  const { all, sites } = record("mthi $sp \n lw $t0, 1($0) \n .ktext 0x4180 \n li $v0, 10 \n syscall");
  expect(all.map(jsonLines(sites)).map((line) => JSON.parse(line))).toMatchObject([
    { step: 1, pc: 0x3000, instruction: "mthi $sp", line: 1, writes: [{ register: "$hi", value: 0x2ffc }] },
    { step: 2, writes: [], exception: true },
    { step: 3, pc: 0x4180 },
    { step: 4, instruction: "syscall" },
  ]);
});

test("a trace agrees as benches really print it", () => {
  const printed = [
    "ISim P.20131013 (signature 0x7708f090)",
    "cpu.v:9: warning: always @(posedge clk) pc <= next;",
    "                  35@00003004: *00000000 <= 00001205\r",
    "                  35@00003000: $ 9 <= 00001205\r",
    "# 45 @xxxxxxxx: $ 0 <= xxxxxxxx",
    "@0x00003008: $t2<=0x00001205",
    "@00003010: *00000002 <= 000A1205",
    "@0000300C: $11 <= 0000240A",
    "",
  ];
  expect(compare(SOURCE, printed)).toBeUndefined();
});

test("a stale operand is named, with its hazard", () => {
  const difference = compare(SOURCE, TRACE.with(3, "@0000300c: $11 <= 00001205"));
  expect(difference).toMatchObject({
    line: 4,
    expected: TRACE[3],
    instruction: { line: 4, source: "addu $t3, $t2, $t1" },
  });
  expect(difference!.hazards).toMatchObject([
    { kind: "load-use", message: expect.stringContaining("just what the old $t2, 0x00000000, would give") },
    { kind: "data", message: expect.stringContaining("3 instructions before") },
  ]);
  expect(JSON.stringify(compare(SOURCE, TRACE.with(3, "@0000300c: $11 <= 00001206")))).not.toContain("the old");
});

test("a wrong store that is printed early is blamed after the write that it overtook", () => {
  const [wrongSum, wrongStore] = ["@0000300c: $11 <= 0000xxxx", "@00003010: *00000000 <= 00001205"];
  expect(compare(SOURCE, [...TRACE.slice(0, 3), wrongStore, wrongSum])).toMatchObject({
    line: 5,
    hints: [expect.stringContaining("An x")],
  });
  expect(compare(SOURCE, [...TRACE.slice(0, 3), wrongStore, TRACE[3]])).toMatchObject({ line: 4, expected: TRACE[4] });
});

test("no line can be dropped, repeated or changed unnoticed", () => {
  TRACE.forEach((line, i) => {
    expect(compare(SOURCE, TRACE.toSpliced(i, 1))?.expected).toBe(line);
    expect(compare(SOURCE, TRACE.toSpliced(i, 0, line))?.line).toBe(i + 2);
    expect(compare(SOURCE, TRACE.with(i, line.replace("<= 0", "<= 1")))?.line).toBe(i + 1);
  });
});

test("a wrong path is put down to the branch, and a different set-up gets a hint", () => {
  const source = "li $t0, 1 \n bnez $t0, end \n li $t1, 2 \n end: move $t2, $sp";
  const [first, slot] = ["@00003000: $ 8 <= 00000001", "@00003008: $ 9 <= 00000002"];
  expect(compare(source, [first, slot])).toMatchObject({
    hazards: [{ kind: "data" }, { kind: "control" }],
    hints: [expect.stringContaining("add --delay-slots")],
  });
  expect(compare(source, [first, "@0000300c: $10 <= 00000000"])!.hints[0]).toContain("has not set $sp");
  expect(compare(source, [first], { layout: "Default" })!.hints[0]).toContain("--layout CompactDataAtZero");
  const unloaded = compare(".data \n .word 7 \n .text \n lw $t0, 0($0)", ["@00003000: $ 8 <= 00000000"]);
  expect(unloaded!.hints[0]).toContain("--dump .data");
  expect(() => compare(source, ["@00003000: $32 <= 00000001"])).toThrow("line 1 looks like a write");
});

test.concurrent("the command writes a trace, reads UTF-16, and never writes over the bench's", async (context) => {
  const log = Buffer.from(`\ufeff${TRACE.slice(0, 4).join("\r\n")}`, "utf16le");
  const cwd = scratch(context, { "a.asm": SOURCE, "cpu.log": log, "ours.txt": "old" });
  const run = (words: string) =>
    mipsRun(`a.asm --layout CompactDataAtZero --compare-trace cpu.log ${words}`.split(" "), { cwd });
  expect(await run("--trace ours.txt")).toMatchObject({
    status: 5,
    stdout: expect.stringContaining("cpu.log ends too soon: 4 writes"),
  });
  expect(fs.readFileSync(path.join(cwd, "ours.txt"), "utf8")).toBe(`${TRACE.join("\n")}\n`);
  expect(await run("--trace cpu.log")).toMatchObject({ status: 1, stderr: expect.stringContaining("would overwrite") });
  expect(fs.readdirSync(cwd).toSorted()).toEqual(["a.asm", "cpu.log", "ours.txt"]);
});

test.concurrent("a trace that is larger than the heap streams through a pipe", async (context) => {
  const cwd = scratch(context, {
    "a.asm": "loop: addiu $t0, $t0, 1 \n addiu $t1, $t1, 1 \n addiu $t2, $t2, 1 \n j loop",
  });
  const env = { NODE_OPTIONS: "--max-old-space-size=20" };
  const { stdout } = await inShell("mips a.asm --trace - --max-steps 1200000 | tail -1", { cwd, env });
  expect(stdout).toBe("@00400008: $10 <= 000493e0\n");
});

test.concurrent("a dump for Logisim has its heading", async (context) => {
  const cwd = scratch(context, { "a.asm": "ori $t1, $0, 0x1205 \n nop" });
  const { stdout } = await mipsRun("asm a.asm --dump .text --format Logisim".split(" "), { cwd });
  expect(stdout).toBe("v2.0 raw\n34091205\n00000000\n");
});

test("the example CPU is right under Icarus Verilog, and each way of breaking it is named", (context) => {
  needs(context, "iverilog");
  const [cwd, folder] = [scratch(context), path.join(ROOT, "examples/cpu")];
  const [source, options] = [
    fs.readFileSync(path.join(folder, "squares.asm"), "utf8"),
    { ...COMPACT, delaySlots: true },
  ];
  const words = Array.from(programOf(source, options).text.words, (word) => (word >>> 0).toString(16));
  fs.writeFileSync(path.join(cwd, "code.txt"), words.join("\n"));
  const differenceWith = (...defines: string[]) => {
    execFileSync("iverilog", [...defines, "-o", "cpu", path.join(folder, "cpu.v")], { cwd });
    return compare(source, execFileSync("vvp", ["cpu"], { cwd, encoding: "utf8" }).split("\n"), options);
  };
  // 1 + 4 + 9 + 16 + 25 = 0x37.
  expect(record(source, options).lines.at(-1)).toBe("@0000302c: *00000014 <= 00000037");
  expect(differenceWith()).toBeUndefined();
  expect(differenceWith("-DNO_STALL")).toMatchObject({
    instruction: { source: "addu $v0, $v0, $t4" },
    hazards: [{ kind: "load-use" }, { kind: "data" }],
  });
  expect(differenceWith("-DNO_FORWARDING")!.hazards[0].message).toContain("just what the old $t1");
});
