import fs from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { formatCsv } from "../../src/grader/reports/csv.js";
import { formatJunit } from "../../src/grader/reports/junit.js";
import { caseResult, classResult, submissionResult } from "../../src/grader/results.js";
import { COMMAND, launch, mipsRun, needs, ROOT, scratch } from "../support/command.js";
import { moodle, zipOf } from "../support/downloads.js";

const EXAMPLE = path.join(ROOT, "examples/grading");
const SUITE = 'export default { version: 1, data: "data", cases: [{ name: "a", points: 2.5, output: "7" }] };';
const WITH_DATA = { "suite.mjs": SUITE, "data/given/seven.inc": "li $a0, 7" };
const SOURCES = { right: '.include "given/seven.inc"\nli $v0, 1\nsyscall', wrong: "li $v0, 1\nsyscall" };
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [folder + name, text]));
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

/** Runs a script where `mips-run` is the built command. */
function runScript(context, script: string, cwd: string, env = {}) {
  const bin = scratch(context, { "mips-run": `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n` });
  fs.chmodSync(path.join(bin, "mips-run"), 0o755);
  return launch("bash", ["-e", "-c", script], { cwd, env: { PATH: `${bin}:${process.env.PATH}`, ...env } }).ended;
}

test("the guide's zip for Gradescope grades with a suite's data", async (context) => {
  needs(context, "zip");
  const teacher = scratch(context, { ...WITH_DATA, "mips-run-0.1.0.tgz": "package" });
  fs.cpSync(path.join(EXAMPLE, "gradescope"), path.join(teacher, "gradescope"), { recursive: true });
  const recipe = read(ROOT, "docs/grading.md").match(/^zip .*$/gm)!;
  expect((await runScript(context, recipe.join("\n"), teacher)).status).toBe(0);
  const entries = Object.entries(unzipSync(fs.readFileSync(path.join(teacher, "autograder.zip"))));
  const files = Object.fromEntries(entries.filter(([name]) => !name.endsWith("/")));
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["setup.sh", "run_autograder", "mips-run-0.1.0.tgz"]));

  for (const [source, score] of [
    [SOURCES.right, 2.5],
    [SOURCES.wrong, 0],
  ] as const) {
    const root = scratch(context, { ...under("source/", files), "submission/lab.asm": source });
    expect((await runScript(context, read(root, "source/run_autograder"), root, { AUTOGRADER: root })).status).toBe(0);
    expect(JSON.parse(read(root, "results/results.json")).score).toBe(score);
  }
});

test("the guide's table is what its suite gives", async (context) => {
  const guide = read(ROOT, "docs/grading.md");
  const right = read(EXAMPLE, "submissions/right/max.asm");
  const download = zipOf({
    [moodle("Ana Silva_101", "lab3.asm")]: right,
    [moodle("Ana Silva_102", "lab3.asm")]:
      "main: li $a0, 9\nli $v0, 1\nsyscall\nli $a0, 10\nli $v0, 11\nsyscall\nli $v0, 10\nsyscall\nmax: jr $ra",
    [moodle("Bo Chen_103", "lab3.asm")]: right,
    [moodle("Bo Chen_103", "lab3 (1).asm")]: right,
    [moodle("Cy Diaz_104", "lab3.rar")]: "Rar!",
    [moodle("Di Evans_105", "report.pdf")]: "%PDF-",
  });
  const cwd = scratch(context, { "suite.mjs": /```js\n([^`]*)/.exec(guide)![1], "lab3.zip": download });
  const { stdout } = await mipsRun(/^mips-run (.* --csv .*)/m.exec(guide)![1].split(" "), { cwd });
  expect(stdout).toContain(/```text\n([^`]*)/.exec(guide)![1]);
});

test.for([
  ["right", 0, "2.5 of 2.5"],
  ["wrong", 5, "0 of 2.5"],
] as const)("the GitHub workflow's step grades the %s program", async ([name, status, score], context) => {
  const repository = scratch(context, { ...under(".github/", WITH_DATA), "lab.asm": SOURCES[name] });
  const step = /run: \|\n((?: {10}.*\n)+)/.exec(read(EXAMPLE, "github-actions/grade.yml"))![1];
  const summary = path.join(scratch(context), "summary");
  expect((await runScript(context, step, repository, { GITHUB_STEP_SUMMARY: summary })).status).toBe(status);
  expect(read(summary)).toContain(score);
  expect(read(summary)).toMatch(/^(?: {4}\|.*\n)+$/);
});

const classOf = (name, ...cases) => classResult("s", 1n, [submissionResult({ name, path: name }, cases)]);

test("JUnit has each case's time, and their sums", () => {
  const cases = [0.25, 1.5].map((seconds) => caseResult({ name: "a" }, "passed", { seconds }));
  const times = formatJunit(classOf("ana", ...cases)).match(/(?<=time=")[^"]*/g);
  expect(times).toEqual(["1.750", "1.750", "0.250", "1.500"]);
});

test("with semicolons, only numbers get a decimal comma, and no cell is a formula wherever it is split", () => {
  const failed = caseResult({ name: "b;c" }, "wrong", { summary: "f([1, -2]) gives 1.5" });
  const all = classOf("=a,=b", caseResult({ name: "1.5", points: 2.5 }, "passed"), failed);
  expect(formatCsv(all, ";").split("\r\n")).toEqual([
    '\ufeffsubmission;score;points;verdict;1.5;"b;c";first failure',
    `"'=a,'=b";2,5;3,5;wrong;2,5;0;"f([1, -2]) gives 1.5"`,
    "",
  ]);
});

test("a second grading replaces the reports, with times in JUnit alone", async (context) => {
  const slow = SUITE.replace('output: "7"', "verify() { for (const end = Date.now() + 5; Date.now() < end; ); }");
  const cwd = scratch(context, { ...WITH_DATA, "suite.mjs": slow, "ana/lab.asm": SOURCES.right });
  const words = "grade suite.mjs ana --csv ana/a.csv --semicolons --junit a.xml --json -".split(" ");
  const [first, second] = [await mipsRun(words, { cwd }), await mipsRun(words, { cwd })];
  expect([second.status, second.stdout]).toEqual([0, first.stdout]);
  expect(first.stdout).not.toContain("seconds");
  expect(read(cwd, "ana/a.csv")).toContain("ana;2,5;2,5;passed");
  expect(Number(/<testcase .*time="(.*?)"/.exec(read(cwd, "a.xml"))![1])).toBeGreaterThan(0);
});
