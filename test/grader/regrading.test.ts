import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { inShell, mipsRun, scratch } from "../support/command.js";
import { moodle, RIGHT, WRONG, zipOf } from "../support/downloads.js";

const SUITE = 'export default { version: 1, cases: [{ name: "a", output: "7" }] };';
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const commandOn = (page) => /class="command">([^<]*)/.exec(page)![1].replaceAll("&#34;", '"');

test("looking at one student loses nothing of the class's reports", async (context) => {
  const download = zipOf({ [moodle("Ana_1", "a.asm")]: RIGHT, [moodle("Bo_2", "a.asm")]: WRONG });
  const cwd = scratch(context, { "s.mjs": SUITE, "c.zip": download, "book.xlsx": download });
  const grade = (...words) => mipsRun(["grade", "s.mjs", "--class", "c.zip", ...words], { cwd });
  const reports = [
    ["--csv", "a.csv"],
    ["--json", "a.json"],
    ["--junit", "a.xml"],
  ];
  await grade(...reports.flat(), "--html", "marks");
  const contents = () => ["a.csv", "a.json", "a.xml", "marks/index.html", "book.xlsx"].map((name) => read(cwd, name));
  const before = contents();

  for (const report of reports)
    expect((await grade("--student", "2", ...report)).stderr).toContain("has the marks of other students");
  expect((await grade("--csv", "book.xlsx")).stderr).toContain("would overwrite the workbook");
  fs.rmSync(path.join(cwd, "marks/students/Bo (2).html"));
  expect((await grade("--student", "2", "--html", "marks")).stderr).toContain("is left with the earlier marks");
  expect(read(cwd, "marks/students/Bo (2).html")).toContain("0 of 1");
  expect(contents()).toEqual(before);

  for (const student of ["1", "2"])
    await grade("--student", student, "--csv", "one.csv", "--json", "one.json", "--html", "one");
  for (const name of ["one.csv", "one.json", "one/index.html"]) expect(read(cwd, name)).toContain("Bo (2)");
});

test("two reports may both go to standard output", async (context) => {
  const cwd = scratch(context, { "s.mjs": SUITE, "a.asm": RIGHT });
  const { stdout, status } = await mipsRun(["grade", "s.mjs", "a.asm", "--json", "-", "--csv", "-"], { cwd });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^\{[^]*\}\n\ufeff?submission,score,/)]);
});

test("the teacher's command and the student's each run where their reader is", async (context) => {
  const work = { "f.asm": '.include "given.inc"\nf: li $v0, SIX\njr $ra\n' };
  const cwd = scratch(context, {
    "s.json": '{ "version": 1, "data": "private", "cases": [{ "name": "a", "call": "f", "returns": 7 }] }',
    "private/given.inc": ".eqv SIX 6",
    "c.zip": zipOf({ [moodle("Bo_2", "hello.asm")]: RIGHT, [moodle("Bo_2", "lab.zip")]: zipOf(work) }),
    "home/f.asm": work["f.asm"],
    "home/course-files/given.inc": ".eqv SIX 6",
  });
  const { stdout } = await mipsRun(["grade", "s.json", "--class", "c.zip", "--html", "marks"], { cwd });
  const page = read(cwd, "marks/students/Bo (2).html");
  const [teachers, students] = [/mips-run debug .*/.exec(stdout)![0], commandOn(page)];
  expect(teachers).toContain("--student 2 --within lab.zip/");
  expect(students).toBe('mips-run debug f.asm --as-graded --data course-files --call "f()"');
  expect(page).toContain("in a folder course-files");
  for (const [command, folder] of [
    [teachers, cwd],
    [students, path.join(cwd, "home")],
  ])
    expect((await inShell(`${command.replace("mips-run", "mips")} -x run`, { cwd: folder })).stdout).toMatch(
      /returned with \$v0 = 6/,
    );
});
