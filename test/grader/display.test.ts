// Grading a game: keys on the run's own clock, frames, and the display.
import fs from "node:fs";
import path from "node:path";
import { deflateSync } from "node:zlib";
import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { readPng } from "../../src/report/pictures/png.js";
import { inShell, mipsRun, scratch } from "../support/command.js";
import { gradeCase } from "../support/grading.js";

/** A red dot in the top row, which moves a unit each frame of 100 ms once `d` is pressed, until another key is. */
const GAME =
  "move $s0, $gp | frame: lw $t0, 0xffff0000 | beqz $t0, move | lw $t0, 0xffff0004 | seq $s1, $t0, 'd' | sll $s1, $s1, 2" +
  " | move: sw $zero, ($s0) | add $s0, $s0, $s1 | li $t0, 0xff0000 | sw $t0, ($s0)" +
  " | li $a0, 100 | li $v0, 32 | syscall | j frame";
const bitmap = "32x8/4@gp";
const dotAt = (at: number) => (x: number, y: number) => (x === at && y === 0 ? 0xff0000 : 0);
const BY_FRAME = [
  { frame: 2, key: "d" },
  { frame: 5, key: "s" },
];

test.each([
  [{ frames: 3 }, 0],
  [{ frames: 3, keys: [{ frame: 0, key: "d" }] }, 3],
  [{ frames: 9, keys: BY_FRAME }, 3],
  [
    {
      frames: 9,
      keys: [
        { at: 350, key: "s" },
        { at: 150, key: "d" },
      ],
    },
    2,
  ],
  [{ milliseconds: 450, keys: [{ at: 0, key: "d" }] }, 5],
])("%j leaves the dot at %i, and nowhere else", (plot, at) => {
  expect(gradeCase({ bitmap, ...plot, display: dotAt(at) }, GAME).verdict).toBe("passed");
  expect(gradeCase({ bitmap, ...plot, display: dotAt(at + 1) }, GAME).verdict).toBe("wrong");
});

test("a failure says where the display differs, and has three pictures", () => {
  const { summary, details, pictures } = gradeCase({ bitmap, frames: 9, keys: BY_FRAME, display: dotAt(2) }, GAME);
  expect(summary).toBe("the program has a wrong display after 9 frames: 2 of 16 units differ");
  expect(details).toContain('keys: "d" after 2 frames, "s" after 5 frames\n');
  expect(details).toContain("The unit at x = 2, y = 0 is 0x000000, and should be 0xff0000. Its address is 0x10008008.");
  const reds = (name: string) =>
    [...decode(Buffer.from(pictures![name], "base64")).data].filter((_, i) => i % 4 === 0 && i < 20);
  expect(["expected", "actual", "difference"].map(reds)).toEqual([
    [0, 0, 255, 0, 0],
    [0, 0, 0, 255, 0],
    [0, 0, 255, 255, 0],
  ]);
});

test.each([
  [
    "waits in a tight loop",
    "wait: lw $t0, 0xffff0000 | beqz $t0, wait | lw $t0, 0xffff0004 | sw $t0, ($gp) | j wait",
    3_600_000,
  ],
  [
    "takes interrupts",
    "li $t0, 2 | sw $t0, 0xffff0000 | self: j self | .ktext 0x80000180 | lw $k0, 0xffff0004 | sw $k0, ($gp) | eret",
    5,
  ],
])("a program that %s gets its key", (_, source, at) => {
  const each = {
    bitmap,
    keys: [{ at, key: "k" }],
    milliseconds: at + 1,
    verify: ({ pixel }) => pixel(0, 0) !== 107 && "lacks the key",
  };
  expect(gradeCase(each, source).verdict).toBe("passed");
  expect(gradeCase({ ...each, keys: [] }, source).summary).toBe("the program lacks the key");
});

test("a wait for a key is known however long its loop is, and a loop that counts in memory is none", () => {
  const waiting = (work: string) =>
    `.data | keyboard: .word 0xffff0000 | count: .word 0 | .text | main: jal poll | ${work} | j main` +
    " | poll: sw $ra, -4($sp) | lw $t0, keyboard | lw $t1, ($t0) | beqz $t1, back | lw $t1, 4($t0)" +
    " | lw $t2, ($gp) | add $t2, $t2, $t1 | sw $t2, ($gp) | back: jr $ra";
  const sums = {
    bitmap,
    keys: BY_FRAME,
    maxSteps: 1_000_000,
    verify: ({ pixel }) => pixel(0, 0) !== 215 && "is wrong",
  };
  expect(gradeCase(sums, waiting("nop")).verdict).toBe("passed");
  expect(gradeCase(sums, waiting("jal poll")).verdict).toBe("passed");
  const counts = "lw $t3, count | addi $t3, $t3, 1 | sw $t3, count | beq $t3, 20000, end | li $t3, 0";
  const ends = { keys: [], status: 0 };
  expect(gradeCase(ends, `${waiting(counts)} | end: li $v0, 10 | syscall`).verdict).toBe("passed");
});

test("a game's input needs no last line end, and the game may then wait for more", () => {
  const source = "read: li $v0, 5 | syscall | sw $v0, ($gp) | j read";
  const each = { bitmap, frames: 1, input: "3\n5", display: (x, y) => (x + y === 0 ? 5 : 0) };
  expect(gradeCase(each, source).verdict).toBe("passed");
});

test("the default limit of steps lets a game that never sleeps reach the case's time", () => {
  const each = { bitmap, milliseconds: 10_001, display: () => 0 };
  expect(gradeCase(each, "count: addiu $t0, $t0, 1 | j count").verdict).toBe("passed");
});

test("a variable named heap does not move a display on the heap", () => {
  const source = ".data | heap: .word 0x10040000 | .text | lw $t0, heap | li $t1, 0xff0000 | sw $t1, ($t0)";
  expect(gradeCase({ bitmap: "8x2@heap", display: dotAt(0) }, source).verdict).toBe("passed");
});

test("a device that the suite has not connected is named", () => {
  const source = "li $t0, 0x3f | sb $t0, 0xffff0010";
  const asksLab = { verify: ({ displays }) => displays?.text !== " 0" && "is dark" };
  expect(gradeCase({ ...asksLab, devices: ["lab"] }, source).verdict).toBe("passed");
  expect(gradeCase(asksLab, source)).toMatchObject({
    score: null,
    summary: expect.stringMatching(/needs Digital Lab/),
  });
  expect(gradeCase({ verify: (actual) => !JSON.stringify({ ...actual }) }, source).verdict).toBe("passed");
  expect(gradeCase({ output: "0" }, source).details).toContain("uses Digital Lab Sim, which is not connected");
});

test("a program that never sleeps is told what a frame is", () => {
  const { summary } = gradeCase({ bitmap, frames: 2, maxSteps: 1000, display: dotAt(0) }, "self: j self");
  expect(summary).toMatch(/finished 0 of 2 frames .* syscall 32/);
});

test("a routine's drawing is compared, at a label, with what was generated", () => {
  const source =
    ".data | screen: .space 64 | .text | dot: sll $a0, $a0, 2 | li $t0, 0xff0000 | sw $t0, screen($a0) | jr $ra";
  const each = {
    bitmap: "8x2@screen",
    call: "dot",
    generate: (random) => [random.int(0, 7)],
    display: (x, y, { args }) => (y > 0 ? null : dotAt(args[0])(x, y)),
  };
  expect(gradeCase(each, source).verdict).toBe("passed");
  expect(gradeCase(each, source.replace("$a0, 2", "$a0, 3")).summary).toMatch(/^dot\(1\) has a wrong display/);
  expect(gradeCase(each, source.replaceAll("screen", "other")).verdict).toBe("missing");
});

test.each([
  [{ bitmap: undefined }, /no `bitmap`/],
  [{ bitmap: "8" }, /WIDTHxHEIGHT/],
  [{ display: "none.png" }, /there is no none.png/],
  [{ display: () => null }, /pass every program/],
  [{ display: () => {} }, /`display` gives `undefined` for \(0, 0\)/],
  [{ keys: [{ key: "a" }] }, /every key must have `at`/],
  [{ keys: [{ key: "left", at: 1 }] }, /one character/],
  [{ keys: [{ key: "a", frame: 3 }] }, /when the run is over/],
  [
    {
      keys: [
        { key: "a", at: 3 },
        { key: "b", at: 3 },
      ],
    },
    /comes with another/,
  ],
  [{ call: "f" }, /for a whole program/],
  [{ keys: BY_FRAME.slice(0, 1), devices: [] }, /no device has the key .*d/],
  [{ keys: BY_FRAME, frames: 9, devices: ["lab"] }, /no device has the key .*s/],
  [{ keys: BY_FRAME, frames: 9, bitmap: "8x8@0xffff0000" }, /covers the keyboard/],
])("the suite's mistake %j is refused", (slip, message) => {
  expect(() => gradeCase({ bitmap, frames: 3, display: dotAt(0), ...slip }, GAME)).toThrow(message);
});

test.each([
  ["grey of 1 bit", { depth: 1, channels: 1, data: Uint8Array.of(0x80, 0x40) }, 255],
  ["RGB", { channels: 3, data: Uint8Array.of(255, 255, 255, 0, 0, 0, 0, 0, 0, 255, 255, 255) }, 255],
  [
    "grey and opacity of 16 bits",
    { depth: 16, channels: 2, data: Uint16Array.of(65535, 65535, 0, 0, 0, 0, 65535, 65535) },
    0,
  ],
  [
    "a palette of 2 bits",
    {
      depth: 2,
      channels: 1,
      palette: [
        [0, 0, 0],
        [9, 9, 9],
        [255, 255, 255],
      ],
      data: Uint8Array.of(0x80, 0x20),
    },
    255,
  ],
])("a PNG in %s is read", (_, form, opacity) => {
  const png = encode({ width: 2, height: 2, ...form });
  const [white, black] = [
    [255, 255, 255, 255],
    [0, 0, 0, opacity],
  ];
  expect([...new Uint8Array(readPng(png, "a.png").pixels)]).toEqual([white, black, black, white].flat());
  expect(() => readPng(png.subarray(0, 50), "a.png")).toThrow("a.png cannot be read");
});

test("an interlaced PNG of few colours is refused, since it would be misread", () => {
  const png = encode({ width: 2, height: 2, depth: 1, channels: 1, data: Uint8Array.of(0, 0) });
  expect(() => readPng(png.with(28, 1), "a.png")).toThrow("is interlaced");
});

test.for([
  ["IDAT", ""],
  ["iCCP", "profile\0\0"],
])("a small PNG whose %s unpacks to far more than any picture is refused", ([type, start]) => {
  const png = encode({ width: 1, height: 1, data: new Uint8Array(4) });
  const chunk = Buffer.concat([Buffer.from(`size${type}${start}`), deflateSync(Buffer.alloc(41 << 20), { level: 1 })]);
  chunk.writeUInt32BE(chunk.length - 8);
  expect(() => readPng(Buffer.concat([png.subarray(0, 33), chunk]), "a.png")).toThrow("unpacks to more than 40 MiB");
});

test("--update keeps what was erased, and doubts a black picture", async (context) => {
  const cwd = scratch(context, {
    "suite.json": JSON.stringify({ version: 1, bitmap: "2x1@gp", cases: [{ name: "a", display: "a.png" }] }),
    "right.asm": "nop",
  });
  const file = path.join(cwd, "a.png");
  fs.writeFileSync(file, encode({ width: 2, height: 1, data: Uint8Array.of(9, 9, 9, 255, 0, 0, 0, 0) }));
  const { stderr } = await mipsRun(["grade", "suite.json", "right.asm", "--update"], { cwd });
  expect(stderr).toContain("wrote a.png, which is all black");
  expect([...decode(fs.readFileSync(file)).data]).toEqual([0, 0, 0, 255, 0, 0, 0, 0]);
});

test("the debugger gives a timed case's input to a program that polls", async (context) => {
  const cwd = scratch(context, { "prog.asm": GAME.replaceAll(" | ", "\n") });
  const { reproduce } = gradeCase({ bitmap, frames: 3, input: "d", display: dotAt(0) }, GAME);
  const { stdout } = await inShell(`printf 'run\\nprint $s0 - $gp\\n' | ${reproduce.replace("mips-run", "mips")}`, {
    cwd,
  });
  expect(stdout).toMatch(/\$s0 - \$gp = 12\b/);
});

test("`mips-run test` names a device that is not connected", async (context) => {
  const cwd = scratch(context, { "lab.asm": "sb $zero, 0xffff0010", "in/a": "", "out/a": "0" });
  const { stdout } = await mipsRun(["test", "lab.asm", "--inputs", "in", "--expected", "out"], { cwd });
  expect(stdout).toContain("uses Digital Lab Sim, which is not connected. Add --devices keyboard,lab");
});

test("--update makes the PNG, a wrong game's page shows it, and the debugger repeats the run", async (context) => {
  const cwd = scratch(context, {
    "suite.json": JSON.stringify({
      version: 1,
      bitmap,
      cases: [{ name: "moves", frames: 9, keys: BY_FRAME, display: "want/moves.png" }],
    }),
    "right.asm": GAME.replaceAll(" | ", "\n"),
    "wrong.asm": GAME.replace("$s1, 2", "$s1, 3").replaceAll(" | ", "\n"),
  });
  const read = (name: string) => fs.readFileSync(path.join(cwd, name));
  expect(await mipsRun(["grade", "suite.json", "right.asm", "--update"], { cwd })).toMatchObject({ status: 0 });
  expect(decode(read("want/moves.png"))).toMatchObject({ width: 32, height: 8 });

  await mipsRun(["grade", "suite.json", "right.asm", "wrong.asm", "--html", "pages", "--json", "all.json"], { cwd });
  const [right, wrong] = JSON.parse(String(read("all.json"))).submissions;
  expect([right.score, wrong.score]).toEqual([1, 0]);
  expect(String(read(`pages/students/${wrong.name}.html`)).match(/<img src="data:image\/png/g)).toHaveLength(3);

  const command = wrong.cases[0].reproduce.replace("mips-run", "mips");
  const { stdout } = await inShell(`printf 'run\\nprint $s0 - $gp\\n' | ${command}`, { cwd });
  expect(stdout).toMatch(/\b24\b/);
});
