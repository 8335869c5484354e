import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { COMMAND, launch, mipsRun, scratch } from "../support/command.js";

const source = (text: string) => text.replaceAll(" | ", "\n");
const ECHO = source("li $v0, 5 | syscall | move $a0, $v0 | li $v0, 1 | syscall");
const ENDLESS_PRINT = source("li $v0, 1 | again: syscall | j again");

function inFolder(context, files: Record<string, string | Uint8Array>) {
  const cwd = scratch(context, files);
  return Object.assign((line: string, options = {}) => mipsRun(line.split(" "), { cwd, ...options }), { cwd });
}

describe("run", () => {
  test("a bare name that is not here means the bundled program, and a file that is here wins", async (context) => {
    const bundled = await inFolder(context, {})("minesweeper.asm --seed 1");
    expect(bundled.stdout).toContain("Enter the row");
    expect(bundled.stderr).toContain("the bundled one");
    expect(await inFolder(context, { "minesweeper.asm": ECHO })("minesweeper.asm", { stdin: "4" })).toEqual({
      status: 0,
      stdout: "4",
      stderr: "",
    });
  });

  test("a folder runs with main first, and without the files that others include", async (context) => {
    const run = inFolder(context, {
      "lab/a.asm": source(".globl f | f: li $a0, 3 | jr $ra"),
      "lab/m.s": source('main: jal f | jal show | li $v0, 10 | syscall | .include "show.asm"'),
      "lab/show.asm": source(".globl show | show: li $v0, 1 | syscall | jr $ra"),
    });
    expect(await run("lab")).toEqual({ status: 0, stdout: "3", stderr: "" });
    expect((await run("asm lab --symbols")).stdout).toMatch(/0x00400000 +main/);
  });

  test("a seed repeats a run, and no seed does not", async (context) => {
    const run = inFolder(context, { "a.asm": source("li $v0, 44 | syscall | mov.d $f12, $f0 | li $v0, 3 | syscall") });
    const outputs = await Promise.all(
      ["a.asm --seed 5", "a.asm --seed 5", "a.asm --seed 6", "a.asm", "a.asm"].map((line) => run(line)),
    );
    expect(outputs[0].stdout).toBe(outputs[1].stdout);
    expect(new Set(outputs.map(({ stdout }) => stdout)).size).toBe(4);
  });

  test("words after -- are the program's, and --input takes a file as Windows saves it", async (context) => {
    const run = inFolder(context, {
      "a.asm": source(`lw $a0, 4($a1) | li $v0, 4 | syscall | ${ECHO}`),
      "in.txt": Buffer.from("\ufeff12\r\n", "utf16le"),
    });
    expect(await run("a.asm --input in.txt -- one --two")).toMatchObject({ status: 0, stdout: "--two12" });
  });

  test("--json and --stats report the run", async (context) => {
    const run = inFolder(context, { "a.asm": source("main: jal f | f: break") });
    const { status, stdout, stderr } = await run("a.asm --json - --stats");
    const fault = { code: "break", location: { file: "a.asm", line: 2, column: 4 }, calls: [{ routine: "f" }] };
    expect(JSON.parse(stdout)).toMatchObject({ version: 1, outcome: "fault", status, instructions: 1, fault });
    expect(stderr).toMatch(/1 instruction in [\d.]+ s/);
  });

  test.for([
    ["lab1", /no such file[^]*Did you mean `lab1.asm`/],
    ["lab1.asm --max-step 5", /Did you mean --max-steps/],
    ["lab1.asm --max-steps -5", /whole number/],
    ["lab1.asm --seed x", /whole number/],
    ["lab1.asm -D N", /SIZE=10/],
    ["lab1.asm --encoding klingon", /windows-1250/],
    ["lab1.asm --input absent.txt", /cannot read absent.txt/],
    ["asm lab1.asm --dump .data", /nothing to dump/],
    ["asm lab1.asm -o absent/listing.txt", /cannot write/],
  ] as const)("mips-run %s is wrong usage", async ([line, message], context) => {
    expect(await inFolder(context, { "lab1.asm": "nop" })(line)).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  test("colour follows FORCE_COLOR, and is off in a pipe", async (context) => {
    const run = inFolder(context, { "a.asm": "bogus" });
    expect((await run("a.asm", { env: { NO_COLOR: undefined, FORCE_COLOR: "1" } })).stderr).toContain("\x1b[31m");
    expect((await run("a.asm", { env: { NO_COLOR: undefined } })).stderr).toMatch(/^a\.asm:1:1: error: /);
  });
});

describe("through pipes", () => {
  const started = (context, text: string) =>
    launch(process.execPath, [COMMAND, "a.asm"], { cwd: scratch(context, { "a.asm": text }) });

  test("a prompt comes before the read, and the run ends though the input stays open", async (context) => {
    const { child, shown, ended } = started(context, source(`li $a0, '?' | li $v0, 11 | syscall | ${ECHO}`));
    await shown("?");
    child.stdin.write("8\n");
    expect(await ended).toEqual({ status: 0, stdout: "?8", stderr: "" });
  });

  test("a reader that closes early ends the run quietly", async (context) => {
    const { child, shown, ended } = started(context, ENDLESS_PRINT);
    await shown("0");
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  });

  test.for([
    ["a loop", "spin: j spin"],
    ["a read", "li $v0, 5 | syscall"],
    ["a sleep", "li $a0, 600000 | li $v0, 32 | syscall"],
    ["a write that nobody reads", ENDLESS_PRINT],
  ])("Ctrl-C ends %s, and says where", async ([, text], context) => {
    const { child, shown, ended } = started(context, source(`li $v0, 1 | syscall | ${text}`));
    await shown("0");
    child.stdout.pause();
    child.on("exit", () => child.stdout.resume()).kill("SIGINT");
    expect(await ended).toMatchObject({ status: 130, stderr: expect.stringMatching(/^a\.asm:\d+:\d+: .*interrupted/) });
  });
});

describe("asm", () => {
  const files = {
    "a.asm": source(".data | n: .word 7 | .text | .globl main | main: lw $t0, n # load | loop: bgt $t0, 1, loop"),
  };

  test("it shows the listing and the symbols", async (context) => {
    expect((await inFolder(context, files)("asm a.asm")).stdout).toMatchInlineSnapshot(`
      "Address     Word        Instruction                   Source
      # a.asm
      main:
      0x00400000  0x3c011001  lui $at, 0x1001                  5  lw $t0, n
      0x00400004  0x8c280000  lw $t0, 0($at)
      loop:
      0x00400008  0x20010001  addi $at, $zero, 1               6  bgt $t0, 1, loop
      0x0040000c  0x0028082a  slt $at, $at, $t0
      0x00400010  0x1420fffd  bne $at, $zero, loop

      Address     Symbol  Segment  Scope    Defined at
      0x00400000  main    text     global   a.asm:5
      0x00400008  loop    text     private  a.asm:6
      0x10010000  n       data     private  a.asm:2
      "
    `);
  });

  test("its dumps are those of `mars`", async (context) => {
    const run = inFolder(context, files);
    await run("mars nc a dump .text HEX mars.hex dump .data Binary mars.bin a.asm");
    await run("asm a.asm --dump .data --format Binary -o ours.bin");
    const read = (name: string) => fs.readFileSync(path.join(run.cwd, name), "latin1");
    expect((await run("asm a.asm --dump .text --format HEX")).stdout).toBe(read("mars.hex"));
    expect(read("ours.bin")).toBe(read("mars.bin"));
  });
});

describe("mars", () => {
  test("its errors start and end as MARS's do, on standard output", async (context) => {
    const { status, stdout } = await inFolder(context, { "a.asm": "nop\nbogus" })("mars nc a.asm");
    expect(status).toBe(0);
    expect(stdout).toMatch(/^Error in a\.asm line 2 column 1: [^]*\nProcessing terminated due to errors\.\n$/);
  });

  test("a warning that MARS does not give stays out of standard output, and is no error under we", async (context) => {
    const result = await inFolder(context, { "a.asm": '.data\n.asciiz "open\n.text\nnop' })("mars nc we ae2 a.asm");
    expect(result).toEqual({ status: 0, stdout: "\n", stderr: expect.stringContaining("not closed") });
  });

  test("a missing file is a complaint, with status 0", async (context) => {
    expect(await inFolder(context, {})("mars nc ae2 absent.asm")).toMatchObject({
      status: 0,
      stdout: "Invalid Command Argument: absent.asm\n",
    });
  });

  test("a dump covers the pages that hot code wrote", async (context) => {
    const run = inFolder(context, {
      "a.asm": source("la $t0, 0x10010000 | next: sb $zero, ($t0) | addi $t0, $t0, 1 | blt $t0, 0x10050001, next"),
    });
    await run("mars nc dump .data Binary out.bin a.asm");
    expect(fs.statSync(path.join(run.cwd, "out.bin")).size).toBe(0x41000);
  });
});

describe("debug", () => {
  const files = { "a.asm": ECHO, "in.txt": "7\n" };

  test("piped commands and the program take lines in turn", async (context) => {
    const { status, stdout } = await inFolder(context, files)("debug a.asm", {
      stdin: "break 4\r\nrun\r\n41\r\nprint $a0 + 1\r\nbogus\r\nc",
    });
    expect([status, stdout]).toEqual([0, expect.stringMatching(/\$a0 \+ 1 = 42\n[^]*\n41\nThe program ended/)]);
  });

  test("with -x or --input the program has its input to itself, and gets it again in each run", async (context) => {
    const run = inFolder(context, files);
    expect((await run("debug a.asm -x run -x run", { stdin: "7\n" })).stdout.match(/^7$/gm)).toHaveLength(2);
    expect((await run("debug a.asm --input in.txt", { stdin: "run\nrun\n" })).stdout.match(/^7$/gm)).toHaveLength(2);
  });

  test("a script's status is its last command's, and a refused source's is 2", async (context) => {
    const run = inFolder(context, { ...files, "bad.asm": "bogus" });
    const results = await Promise.all(
      ["a.asm -x bogus -x start", "a.asm -x start -x bogus", "bad.asm"].map((line) => run(`debug ${line}`)),
    );
    expect(results.map(({ status }) => status)).toEqual([0, 1, 2]);
  });
});
