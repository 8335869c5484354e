// The schema of settings, and what the command, the library, suites and projects each make of it.
import { Command } from "commander";
import { expect, test } from "vitest";
import { withSettings } from "../src/cli/options/settings.js";
import { readSuite } from "../src/grader/validation.js";
import { commandWords, entriesOf } from "../src/program/settings.js";
import { projectOf } from "../src/web/formats/project.js";

function flagsOf(words: string[]) {
  const command = new Command().exitOverride();
  for (const stage of ["assembling", "running", "checking"] as const) withSettings(command, stage);
  return command.parse(words, { from: "user" }).opts();
}

test("the words for some settings give those settings back", () => {
  const settings = {
    dialect: "mars",
    isa: "r2000",
    layout: "CompactTextAtZero",
    defines: { SIZE: "10", SUM: "1 + 2" },
    delaySlots: true,
    encoding: "gbk",
    seed: -5n,
    input: "in.txt",
    maxSteps: 0,
    engine: "interpreter",
    selfModifying: true,
    devices: ["lab"],
    bitmap: "64x64/8@gp",
    check: true,
    skippedChecks: ["leak", "temporary"],
  } as const;
  expect(Object.keys(settings)).toEqual(entriesOf().flatMap(([name, { option }]) => (option ? [name] : [])));
  expect(flagsOf(commandWords(settings))).toEqual(settings);
  expect(commandWords(flagsOf([]))).toEqual([]);
  expect(flagsOf(["--skip-check", "leak"])).toMatchObject({ check: true });
});

test("what has been released is still taken", () => {
  const namesFor = (user) => entriesOf(user).map(([name]) => name);
  const shared = ["dialect", "isa", "defines", "delaySlots", "maxSteps"];
  expect(namesFor("library")).toEqual(expect.arrayContaining([...shared, "layout", "seed", "arguments", "engine"]));
  expect(namesFor("suite")).toEqual(expect.arrayContaining([...shared, "check"]));
  expect(projectOf({ name: "", files: [{ path: "a.s", text: "" }], entries: [] }).settings).toEqual({
    dialect: "default",
    isa: "mips32",
    layout: "Default",
    delaySlots: false,
    selfModifying: false,
    check: false,
    skippedChecks: [],
    seed: "",
    arguments: [],
    defines: {},
    input: "",
  });
});

test.each([
  [{ isa: "r3000" }, 'suite.cases[0].isa must be "mips32" or "r2000", but it is `"r3000"`'],
  [{ maxSteps: 0 }, "suite.cases[0].maxSteps must be a whole number, 1 or more, but it is `0`"],
  [{ defines: new Map() }, "suite.cases[0].defines must be an object"],
  [{ defines: { N: null } }, "suite.cases[0].defines.N must be a number or text"],
  [{ after: { registers: { $sp: 1 } } }, "a key of suite.cases[0].after.registers must be a register such as $t0"],
  [{ grid: {} }, "suite.cases[0].grid needs `columns`"],
  [{ grid: { columns: undefined } }, "suite.cases[0].grid needs `columns`"],
  [{ grid: { colums: 2 } }, "suite.cases[0].grid has `colums`, which means nothing here"],
  [{ toString: 2 }, "suite.cases[0] has `toString`, which means nothing here"],
])("a suite is told where %j goes wrong", (fields, message) => {
  expect(() => readSuite({ version: 1, cases: [{ name: "a", output: "", ...fields }] })).toThrow(message);
});
