// Pictures and sound from the command: files, and the display in a pseudo-terminal.
import fs from "node:fs";
import path from "node:path";
import { decode } from "fast-png";
import { parseMidi } from "midi-file";
import { expect, test, vi } from "vitest";
import { runAtSpeed } from "../../src/cli/run/pacing.js";
import { midiFileOf } from "../../src/report/midi-file.js";
import { fittedExtent, halfBlocks } from "../../src/report/pictures/half-blocks.js";
import { COMMAND, launch, mipsRun, needs, scratch } from "../support/command.js";
import { start } from "../support/programs.js";

const COMMENT = "# Unit width: 8 | # Unit height: 8 | # Display width: 16 | # Display height: 16 | # Base address: $gp";
const DRAW = `${COMMENT} | li $t0, 0xff0000 | sw $t0, 4($gp) | li $a0, '>' | li $v0, 11 | syscall`;
const AWAIT_KEY = "poll: lw $t1, 0xffff0000 | beqz $t1, poll";
const [RED, BLUE, ENTER, LEAVE] = ["48;2;255;0;0m", "48;2;0;0;255m", "\x1b[?1049h", "\x1b[?25h\x1b[?1049l"];

const folderWith = (context, source: string) => scratch(context, { "a.asm": source.replaceAll(" | ", "\n") });

function inTerminal(context, source: string, line = "exec mips") {
  needs(context, "script");
  const command = `stty rows 11 cols 80; ${line.replace("mips", `'${process.execPath}' '${COMMAND}' a.asm`)}`;
  const cwd = folderWith(context, source);
  const env = { TERM: "xterm", COLORTERM: "truecolor", CI: undefined, SHELL: "/bin/sh" };
  const session = launch("script", ["-qefc", command, "/dev/null"], { cwd, env });
  return { ...session, cwd, type: (keys: string) => session.child.stdin.write(keys) };
}

test("--screenshot writes the display at its full size, even after a fault, and the output is the program's", async (context) => {
  const cwd = folderWith(context, `${DRAW} | lw $t0, 0`);
  expect(await mipsRun(["a.asm", "--screenshot", "a.png"], { cwd })).toMatchObject({ stdout: ">", status: 3 });
  const { width, height, data } = decode(fs.readFileSync(path.join(cwd, "a.png")));
  const at = (x: number, y: number) => [...data.subarray(4 * (16 * y + x), 4 * (16 * y + x) + 4)].join();
  expect([width, height, at(7, 0), at(8, 0), at(15, 7), at(15, 8)]).toEqual([
    16,
    16,
    "0,0,0,255",
    "255,0,0,255",
    "255,0,0,255",
    "0,0,0,255",
  ]);
});

test.for([
  ["--bitmap 8", /WIDTHxHEIGHT/],
  ["--bitmap 8x8@nowhere", /`nowhere`, is no label/],
  ["--bitmap 8x8@0x400000", /no memory for data/],
  ["--screenshot a.asm", /would overwrite/],
  ["--screenshot x --midi x", /also writes/],
] as const)("%s is refused before the run", async ([words, message], context) => {
  const { stdout, stderr, status } = await mipsRun(["a.asm", ...words.split(" ")], { cwd: folderWith(context, DRAW) });
  expect([stdout, status === 0, stderr]).toEqual(["", false, expect.stringMatching(message)]);
});

function eventsOf(bytes: Uint8Array) {
  let time = 0;
  return parseMidi(bytes).tracks[0].flatMap((event) => {
    time += event.deltaTime;
    return event.meta
      ? []
      : `${time} ${event.channel} ${event.type} ${event.programNumber ?? `${event.noteNumber} ${event.velocity}`}`;
  });
}

test("--midi has each note at the time that the sleeps give, with MARS's defaults for values out of range", async (context) => {
  const note = (service: number, ...values: number[]) =>
    `${values.map((value, i) => `li $a${i}, ${value}`).join(" | ")} | li $v0, ${service} | syscall`;
  const cwd = folderWith(
    context,
    [note(33, 64, 30, 24, 90), note(32, 20), note(31, 128, -1, -5, 200), note(31, 67, 5, 0, 1)].join(" | "),
  );
  expect(await mipsRun(["a.asm", "--midi", "a.mid"], { cwd })).toEqual({ stdout: "", stderr: "", status: 0 });
  expect(eventsOf(fs.readFileSync(path.join(cwd, "a.mid")))).toEqual([
    "0 0 programChange 24",
    "0 0 noteOn 64 90",
    "30 0 noteOff 64 0",
    "50 1 programChange 0",
    "50 1 noteOn 60 100",
    "50 1 noteOn 67 1",
    "55 1 noteOff 67 0",
    "1050 1 noteOff 60 0",
  ]);
});

test("--speed gives each instruction its time, beside the program's own sleeps", ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const runner = start(
    "li $t0, 1000 | wait: addi $t0, $t0, -1 | bnez $t0, wait | li $a0, 500 | li $v0, 32 | syscall | nop",
  );
  const began = performance.now();
  for (const wait of runAtSpeed(runner, 1000)) if (wait.kind === "sleep") vi.advanceTimersByTime(wait.milliseconds);
  expect(performance.now() - began).toBe(2004 + 500);
});

test("a pitch that is already sounding takes another channel, and never the drums'", () => {
  const notes = Array.from({ length: 15 }, (_, at) => ({ at, pitch: 60, milliseconds: 99, instrument: 0, volume: 9 }));
  const channels = eventsOf(midiFileOf(notes))
    .filter((text) => text.includes("noteOn"))
    .map((text) => Number(text.split(" ")[1]));
  expect(channels).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15]);
});

test("a picture grows by whole numbers, shrinks by means, and falls back on 256 colours", () => {
  expect(fittedExtent({ across: 8, down: 4 }, { across: 30, down: 30 })).toEqual({ across: 24, down: 12 });
  expect(fittedExtent({ across: 512, down: 256 }, { across: 80, down: 42 })).toEqual({ across: 80, down: 40 });
  const picture = { columns: 2, rows: 1, pixels: Uint8Array.of(255, 0, 0, 255, 0, 0, 0, 255).buffer };
  expect(halfBlocks(picture, { across: 1, down: 2 }, true)).toEqual(["\x1b[48;2;127;0;0m \x1b[0m"]);
  expect(halfBlocks(picture, { across: 2, down: 2 }, false)).toEqual(["\x1b[48;5;196m \x1b[48;5;16m \x1b[0m"]);
});

test("a game is drawn in the terminal and takes live keys, and its output and last picture stay", async (context) => {
  const { shown, type, ended } = inTerminal(context, `${DRAW} | ${AWAIT_KEY} | li $t0, 0xff | sw $t0, 4($gp)`);
  await shown(RED);
  type("k");
  const { stdout, status } = await ended;
  const after = stdout.split(LEAVE)[1];
  expect([status, stdout.includes(ENTER), after.includes(BLUE), after.includes(RED)]).toEqual([0, true, true, false]);
});

test.for([
  ["Ctrl-C", "nop", "\x03", /stopped/],
  ["a fault", "li $a0, '!' | syscall | lw $t0, 0", "k", /^![^]*error/],
] as const)("after %s the terminal is put back, before the message", async ([, last, keys, message], context) => {
  const { shown, type, ended } = inTerminal(context, `${DRAW} | ${AWAIT_KEY} | ${last}`, "mips; stty -a");
  await shown(RED);
  type(keys);
  const after = (await ended).stdout.split(LEAVE)[1];
  expect(after).toMatch(message);
  expect(after).toMatch(/ icanon .* echo /);
});

test("a resized terminal is drawn afresh, and one whose program is killed is put back", async (context) => {
  const resizing = "(until [ -e seen ]; do sleep 0.05; done; stty rows 5 < /dev/tty) & echo $$ > pid; exec mips";
  const { shown, ended, cwd } = inTerminal(context, `${DRAW} | ${AWAIT_KEY}`, resizing);
  await shown("\x1b[10;11r");
  fs.writeFileSync(path.join(cwd, "seen"), "");
  await shown("\x1b[4;5r");
  process.kill(Number(fs.readFileSync(path.join(cwd, "pid"), "utf8")), "SIGTERM");
  expect((await ended).stdout).toContain(LEAVE);
});

test("from a terminal, piped output is still the program's alone", async (context) => {
  const { ended, cwd } = inTerminal(context, DRAW, "mips > out");
  expect([(await ended).stdout, fs.readFileSync(path.join(cwd, "out"), "utf8")]).toEqual(["", ">"]);
});

test("a long piece of music is written whole", () => {
  const note = { milliseconds: 200, pitch: 60, instrument: 0, volume: 100 };
  const [track] = parseMidi(midiFileOf(Array.from({ length: 20_000 }, (_, i) => ({ ...note, at: 200 * i })))).tracks;
  expect(track.filter(({ type }) => type === "noteOn")).toHaveLength(20_000);
  expect(track.reduce((sum, { deltaTime }) => sum + deltaTime, 0)).toBe(4_000_000);
  expect(track.at(-1).type).toBe("endOfTrack");
});
