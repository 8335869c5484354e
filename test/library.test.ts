import fs from "node:fs";
import { expect, test } from "vitest";
import * as library from "../src/index.js";
import { launch, ROOT } from "./support/command.js";

const { assemble, Simulator } = library;
const simulate = (source: string, options = {}) =>
  new Simulator(assemble(source.replaceAll(" | ", "\n")).program!, options);

test("it exports only what it promises", () => {
  expect(Object.keys(library).toSorted()).toEqual(["Simulator", "assemble"]);
});

test("the manual's example prints what the manual says", async () => {
  const example = /```js\n([^]*?)```/.exec(fs.readFileSync("docs/library.md", "utf8"))![1];
  const promised = [...example.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => `${line}\n`).join("");
  const { ended } = launch(process.execPath, ["--input-type=module", "-e", example], { cwd: ROOT });
  expect(await ended).toEqual({ status: 0, stdout: promised, stderr: "" });
});

test("mistakes come back as data", () => {
  const { program, diagnostics } = assemble(
    { path: "lab/a.asm", content: '.include "b.asm"' },
    { readFile: () => "nop\n  j nowhere" },
  );
  expect(program).toBeUndefined();
  expect(diagnostics).toMatchObject([
    { severity: "error", code: "undefined-label", location: { file: "lab/b.asm", line: 2, column: 5 } },
  ]);
});

test("a step is one machine instruction", () => {
  const simulator = simulate("li $t0, 0x12345678 | nop");
  expect([simulator.step().kind, simulator.readRegister("$t0"), simulator.pc]).toEqual(["budgetSpent", 0, 0x400004]);
  expect([simulator.step().kind, simulator.readRegister("t0"), simulator.steps]).toEqual([
    "budgetSpent",
    0x12345678,
    2,
  ]);
  expect(simulator.step()).toEqual({ kind: "exit", status: 0 });
});

test("two simulators of one program share nothing", () => {
  const { program } = assemble(".data\nn: .word 1\n.text\nlw $t0, n\nadd $t0, $t0, $t1\nsw $t0, n");
  const [first, second] = [new Simulator(program!), new Simulator(program!)];
  first.writeRegister("$t1", 10);
  for (const simulator of [first, second]) simulator.run();
  expect([first.readWords("n", 1), second.readWords("n", 1)]).toEqual([[11], [1]]);
});

test("a call can wait for input, and leaves the run where it was", () => {
  const simulator = simulate(
    "main: li $a0, 9 | li $v0, 17 | syscall | ask: li $v0, 5 | syscall | add $v0, $v0, $a0 | jr $ra",
  );
  expect(simulator.call("ask", [2])).toEqual({ kind: "needsInput" });
  simulator.feed("40\n");
  expect(simulator.run()).toEqual({ kind: "returned", value: 42 });
  expect(simulator.run()).toEqual({ kind: "exit", status: 9 });
});

test("a routine that loses its return address faults, and others can still be called", () => {
  const simulator = simulate("lost: li $ra, 0 | jr $ra | fine: li $v0, 1 | jr $ra");
  expect(simulator.call("lost")).toMatchObject({ kind: "fault", fault: { code: "bad-jump", location: { line: 2 } } });
  expect(simulator.call("fine")).toEqual({ kind: "returned", value: 1 });
});

test("a sleep moves the clock on without waiting", () => {
  const simulator = simulate(
    "li $v0, 30 | syscall | move $t0, $a0 | li $a0, 86400000 | li $v0, 32 | syscall | li $v0, 30 | syscall | subu $t0, $a0, $t0",
  );
  simulator.run();
  expect(simulator.readRegister("$t0")).toBeGreaterThanOrEqual(86_400_000);
});

test("misuse throws, and changes nothing", () => {
  const simulator = simulate("nop");
  expect(() => simulator.writeWords(0x103ffffc, [1, 2])).toThrow("no data memory at 0x10400000");
  expect(simulator.readWords(0x103ffffc, 1)).toEqual([0]);
  expect(() => simulator.readRegister("$t10")).toThrow("no register");
  expect(() => simulator.call("absent")).toThrow("no label");
  expect(() => simulator.run(-1)).toThrow("whole number");
  expect(() => new Simulator(assemble("bogus").program!)).toThrow("needs the program");
  const compact = assemble("nop", { layout: "CompactDataAtZero" }).program!;
  expect(() => new Simulator(compact, { arguments: ["x".repeat(1 << 16)] })).toThrow(RangeError);
});
