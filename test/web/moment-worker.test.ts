// Every view shows the same moment: the worker's side, without a browser.
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { TRANSCRIPT_BYTES } from "../../src/runner/history/transcript.js";
import { driveMixture, linesIn, SLOTS, sourceWith } from "./mixture.js";
import { eventually, inWorker } from "./worker.js";

const DOUBLER = "again: li $v0, 5 | syscall | sll $a0, $v0, 1 | li $v0, 1 | syscall | j again";

function viewsOf({ seen: { state }, text }: ReturnType<typeof inWorker>) {
  const { byLine = [], neverRun = [] } = state.models?.step === state.step ? state.models.profile : {};
  return {
    step: state.step,
    frontier: state.frontier,
    status: { exit: "ended", fault: "fault" }[state.ending] ?? state.activity,
    console: linesIn(text()),
    registers: Object.values(SLOTS).map((slot) => state.registers[slot]),
    line: state.place?.line,
    heat: [...byLine, ...neverRun].toSorted((a, b) => a.line - b.line).map(({ count = 0 }) => count),
    problems: state.problems.length,
  };
}

test("after any mixture of run, step, back, set, edit and input, the views agree with a plain run", async () => {
  const met = new Set();
  for (let seed = 1; seed <= 8; seed++) {
    // The longer loop is translated.
    const spins = seed % 4 === 0 ? 6000 : 2;
    const bench = inWorker(sourceWith("?", spins), { wantsModels: true });
    const statuses = await driveMixture(seed, 40, spins, {
      run: (isOver: boolean) => (isOver && bench.debuggee.restart(), bench.debuggee.run()),
      pause: () => bench.debuggee.pause(),
      step: () => bench.debuggee.step("into"),
      back: () => bench.debuggee.step("back"),
      seek: (step: number) => bench.debuggee.seek(step),
      type: (keys: string) => bench.debuggee.type(keys),
      set: (name: string, value: number) => bench.command(`set ${name} = ${value}`),
      async edit(source: string) {
        bench.debuggee.setOutdated(true);
        expect(await bench.command("set $s0 = 1")).toContain("nothing was set, because the program has been edited");
        bench.load(source);
      },
      async shows(expected: object, story: string) {
        await setImmediate();
        await eventually(() => viewsOf(bench), story).toEqual(expected);
      },
    });
    for (const status of statuses) met.add(status);
  }
  expect(met).toEqual(new Set(["paused", "waiting", "ended", "fault"]));
});

test("a whole move is read ahead of half-typed text, and what was said follows the step", async () => {
  const { debuggee, reaches, text } = inWorker(DOUBLER);
  debuggee.run();
  debuggee.type("7");
  debuggee.enter("1\n21\n");
  await reaches({ activity: "waiting", step: 13, said: "42", unread: "7" });
  expect(text()).toBe("1\n221\n427");
  await debuggee.seek(6);
  await reaches({ step: 6, said: "2" });
  expect(text()).toBe("1\n2");
  expect(debuggee.enter("3\n")).toContain("This is the past");
});

test("Backspace takes a whole character, and answers from a dropped future can be discarded", async () => {
  const { debuggee, reaches, text, command } = inWorker(DOUBLER);
  for (const keys of ["4", "👍🏽", "\x7f", "\x1b[A", "\r"]) debuggee.type(keys);
  debuggee.run();
  await reaches({ activity: "waiting" });
  expect(text()).toBe("4\n8");
  await debuggee.seek(0);
  await command("set $s0 = 1");
  await reaches({ frontier: 0, unread: "4\n" });
  debuggee.discardInput();
  debuggee.run();
  await reaches({ activity: "waiting", step: 1 });
  expect(text()).toBe("");
  expect(debuggee.type("1".repeat(1_000_001))).toContain("at most 1,000,000 characters");
});

test("the console keeps only the end of long output, but has that at every step", async () => {
  const { debuggee, reaches, text } = inWorker(
    "loop: addiu $t0, $t0, 1 | move $a0, $t0 | li $v0, 1 | syscall | li $a0, 10 | li $v0, 11 | syscall | bne $t0, $s0, loop",
  );
  await debuggee.command("set $s0 = 200000");
  debuggee.run();
  await reaches({ ending: "exit" });
  for (const last of [150_000, 3, 100_000]) {
    await debuggee.seek(8 * last);
    await reaches({ step: 8 * last });
    const lines = linesIn(text());
    expect(last > 3 ? lines.shift() : lines[0]).toBe(last > 3 ? "[Earlier output is left out]" : "1");
    expect(lines.every((line, i) => line === String(last - lines.length + 1 + i))).toBe(true);
    expect(lines.length).toBe(last === 3 ? 3 : Math.floor((TRANSCRIPT_BYTES - 1) / (last > 100_000 ? 7 : 6)));
  }
});

test("a dialog's text and its answer keep their order in a replay", async () => {
  const { debuggee, reaches, text } = inWorker(
    `.data | q: .asciiz "Age?" | .text | la $a0, q | li $v0, 51 | syscall | nop`,
  );
  debuggee.run();
  await reaches({ dialog: { message: "Age?" } });
  debuggee.answer("19");
  await reaches({ ending: "exit" });
  for (const [step, shown] of [
    [3, ""],
    [4, "Age? 19\n"],
  ] as const) {
    await debuggee.seek(step);
    await reaches({ step });
    expect(text()).toBe(shown);
  }
});

test("a finding is a note until harm comes of it, and again on going back", async () => {
  const source = "main: li $s0, 1 | jal f | addi $t0, $s0, 1 | li $v0, 10 | syscall | f: li $s0, 2 | jr $ra";
  const { debuggee, reaches, seen } = inWorker(source, { settings: { check: true } });
  debuggee.run();
  await reaches({ note: "Stopped by a check", problems: [{ code: "not-restored", severity: "note" }] });
  const found = seen.state.step;
  debuggee.run();
  await reaches({ note: "Stopped by a check", problems: [{ code: "not-restored", severity: "warning" }] });
  await debuggee.seek(found);
  await reaches({ step: found });
  expect(seen.state.problems).toMatchObject([{ severity: "note" }]);
});

test("a finding is a problem only from its own step on", async () => {
  const { debuggee, reaches, seen } = inWorker("nop | main: addiu $a0, $t5, 1 | nop", { settings: { check: true } });
  debuggee.run();
  await reaches({ note: "Stopped by a check", problems: [{ severity: "warning" }] });
  const found = seen.state.step;
  await debuggee.seek(0);
  await reaches({ step: 0, note: "", problems: [] });
  await debuggee.seek(found);
  await reaches({ step: found });
  expect(seen.state.problems).toMatchObject([{ message: expect.stringContaining("$t5") }]);
});

test("a long count follows the other views, stops at Pause, and can go on", async () => {
  const { debuggee, reaches, seen } = inWorker("lui $t0, 40 | spin: addiu $t0, $t0, -1 | bgtz $t0, spin", {
    wantsModels: true,
  });
  const steps = 1 + 2 * (40 << 16);
  // At the first report of progress, however fast the machine is.
  seen.progress.push = () => (debuggee.pause(), 0);
  debuggee.run();
  await reaches({ ending: "exit", step: steps, isCountStopped: true });
  expect(seen.state.models?.step).not.toBe(steps);
  seen.progress = [];
  debuggee.resumeCount();
  await reaches({ ending: "exit", isCountStopped: false, models: { step: steps, instructions: steps, skipped: 0 } });
});

const HANDLER = ".ktext 0x80000180 | lui $k0, 0xffff | lw $k1, 4($k0) | sw $k1, 12($k0) | eret";

test("a live key interrupts at once, only the latest is kept, and a replay is exact", async () => {
  const { debuggee, reaches, text, seen } = inWorker(
    `lui $t0, 0xffff | li $t1, 2 | sw $t1, ($t0) | loop: addiu $s0, $s0, 1 | j loop | ${HANDLER}`,
  );
  const history: [number, string, number[]][] = [];
  const step = async (count: number) => {
    const to = seen.state.step + count;
    await debuggee.command(`stepi ${count}`);
    await reaches({ step: to, activity: "paused" });
    history.push([to, text(), [...seen.state.registers]]);
  };
  await reaches({ step: 0 });
  await step(30_000);
  for (const keys of ["aaab", "c", "dde"]) {
    for (const key of keys) debuggee.type(key);
    await step(3);
    await step(6);
  }
  expect(text()).toBe("bce");
  for (const [to, shown, registers] of history.toReversed()) {
    await debuggee.seek(to);
    await reaches({ step: to });
    expect([text(), [...seen.state.registers]]).toEqual([shown, registers]);
  }
});

test("once the program has ended, the machine code marks nothing as next", async () => {
  const bench = inWorker("main: li $v0, 10 | syscall | other: nop", { panel: "code" });
  const marked = () => bench.seen.state.code.filter(({ isCurrent }) => isCurrent).map(({ text }) => text);
  await bench.command("run");
  await bench.reaches({ ending: "exit" });
  expect(marked()).toEqual([]);
  await bench.command("reverse-step");
  await bench.reaches({ step: 1 });
  expect(marked()).toEqual(["syscall"]);
});

test("after a jump to nowhere, the machine code marks the jump", async () => {
  const bench = inWorker("main: li $ra, 64 | jr $ra | nop", { panel: "code" });
  await bench.command("run");
  await bench.reaches({ ending: "fault" });
  expect(bench.seen.state.code.filter(({ isCurrent }) => isCurrent).map(({ text }) => text)).toEqual(["jr $ra"]);
});
