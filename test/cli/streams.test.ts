import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { COMMAND, inShell, launch, needs, scratch } from "../support/command.js";

const lines = (text: string) => `${text.replaceAll(" | ", "\n")}\n`;
const FIVE = "li $a0, 5 | li $v0, 1 | syscall";
const FILES = {
  "five.asm": lines(FIVE),
  "fault.asm": lines(`${FIVE} | li $v0, 5 | syscall | lw $t0, 1`),
  "finding.asm": lines(`${FIVE} | addi $t1, $t0, 1`),
  "endless.asm": lines(`again: ${FIVE} | addi $t0, $t0, 1 | j again`),
  "key.asm": lines(`${FIVE} | li $v0, 12 | syscall`),
  "s.json": '{ "version": 1, "cases": [{ "name": "a", "output": "4" }] }',
  "in/1": "2",
  "out/1": "4",
};
/** Descriptor 3 becomes a pipe whose reader has already gone. */
const CLOSED = "mkfifo pipe; true < pipe & exec 3> pipe; wait;";

function project(context) {
  needs(context, "bash");
  const cwd = scratch(context, FILES);
  return {
    cwd,
    run: (line: string) => inShell(line, { cwd }),
    read: (name: string) => fs.readFileSync(path.join(cwd, name), "utf8"),
  };
}

const REPORTING = [
  ["mips fault.asm --json r < in/1", 3],
  ["mips analyze fault.asm --html r < in/1", 3],
  ["mips mars nc se7 dump .text HexText r fault.asm < in/1", 7],
  ["mips test five.asm --inputs in --expected out --json r", 5],
  ["mips grade s.json five.asm --csv r", 5],
] as const;

test.for(REPORTING)("%s reports, with its true status, when the reader has gone", async ([line, status], context) => {
  const { run, read } = project(context);
  expect((await run(`${CLOSED} ${line} >&3 2>&3`)).status).toBe(status);
  expect(read("r")).not.toBe("");
});

test
  .skipIf(!fs.existsSync("/dev/full"))
  .for([
    ...REPORTING.map(([line]) => `${line} > /dev/full`),
    "mips grade s.json five.asm --json /dev/full --csv r",
    "mips asm five.asm --json /dev/full -o r",
  ])("%s still writes the other report, and fails", async (line, context) => {
  const { run, read } = project(context);
  expect(await run(line)).toMatchObject({ status: 1, stderr: expect.stringContaining("the disk is full") });
  expect(read("r")).not.toBe("");
});

test.for(["mips endless.asm", "mips mars nc endless.asm", "mips debug endless.asm -x run -x run"])(
  "%s ends when head has seen enough",
  async (line, context) => {
    expect(await project(context).run(`${line} | head -c 1`)).toMatchObject({ status: 0, stderr: "" });
  },
);

test("the report of a run that was cut off says so", async (context) => {
  const { run, read } = project(context);
  await run("mips endless.asm --json r | head -c 1");
  expect(JSON.parse(read("r")).outcome).toBe("output-closed");
  expect((await run("mips mars nc dump .text HexText d endless.asm | head -c 1")).stderr).toContain("cut short");
});

test.for([
  "mips --check finding.asm 2>&1",
  "mips fault.asm < in/1 > both 2>&1; cat both",
  "mips five.asm --stats 2>&1",
  "mips five.asm --json -",
  "mips analyze five.asm",
  "mips mars nc me fault.asm < in/1 2>&1",
])("in %s our words start on a new line", async (line, context) => {
  expect((await project(context).run(line)).stdout).toMatch(/^5\n[^]*\S/);
});

test("a slow reader gets every number of a long output, of every length", async (context) => {
  const source = `main: li $s0, 100000
    li $s1, 0x80000000
    again: srav $a0, $s1, $s0
    li $v0, 1
    syscall
    li $a0, 10
    li $v0, 11
    syscall
    mul $s1, $s1, 69069
    addiu $s1, $s1, 1
    addi $s0, $s0, -1
    bgtz $s0, again`;
  let expected = "";
  for (let left = 100_000, state = 1 << 31; left > 0; left--, state = (Math.imul(state, 69_069) + 1) | 0)
    expected += `${state >> left}\n`;
  const cwd = scratch(context, { "numbers.asm": source });
  const { stdout } = await inShell("mips numbers.asm | (sleep 0.4; cat)", { cwd });
  expect(stdout === expected).toBe(true);
});

test("the program's own output stays exact", async (context) => {
  const { stdout, stderr } = await project(context).run("mips --check finding.asm --stats");
  expect([stdout, stderr]).toEqual(["5", expect.stringMatching(/^\S/)]);
});

test.for([
  ["HUP", 129],
  ["TERM", 143],
  ["QUIT", 131],
] as const)("SIG%s leaves the terminal as it was", async ([signal, status], context) => {
  needs(context, "script");
  const { cwd, read } = project(context);
  const command = `sh -c 'echo $$ > pid; exec "$0" "$1" key.asm' '${process.execPath}' '${COMMAND}'`;
  const line = `ulimit -c 0; stty -g > before; ${command}; echo $? > status; stty -g > after`;
  const { shown, ended } = launch("script", ["-qefc", line, "/dev/null"], { cwd, env: { SHELL: "/bin/sh" } });
  await shown("5");
  process.kill(Number(read("pid")), `SIG${signal}`);
  await ended;
  expect([read("after"), Number(read("status"))]).toEqual([read("before"), status]);
});

test.for([
  ["sh browser %s --new", /^http:\S+ --new\n$/],
  ["no-such-browser:sh browser --new", /^--new http:\S+\n$/],
] as const)("BROWSER=%s is started", async ([BROWSER, words], context) => {
  const cwd = scratch(context, { browser: 'echo "$@" > part; mv part opened' });
  const { child } = launch(process.execPath, [COMMAND, "web", "--port", "0"], { cwd, env: { BROWSER } });
  context.onTestFinished(() => void child.kill());
  await expect.poll(() => fs.readFileSync(path.join(cwd, "opened"), "utf8"), { timeout: 30_000 }).toMatch(words);
});

test.skipIf(process.platform === "win32")("Ctrl-C during test reports the finished cases", async (context) => {
  const source = lines("li $v0, 5 | syscall | again: beq $v0, 2, again");
  const cwd = scratch(context, { "p.asm": source, "in/1": "1", "in/2": "2", "out/1": "", "out/2": "old" });
  const words = "test p.asm --inputs in --expected out --update --json r --max-steps 999999999999".split(" ");
  const { child, ended, shown } = launch(process.execPath, [COMMAND, ...words], { cwd });
  await shown("pass  1");
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 130, stdout: expect.stringContaining("1 of 2 cases passed") });
  const read = (name: string) => fs.readFileSync(path.join(cwd, name), "utf8");
  expect(JSON.parse(read("r"))).toMatchObject({ status: 130, partial: true, passed: 1, cases: [{ name: "1" }] });
  expect(read("out/2")).toBe("old");
});
