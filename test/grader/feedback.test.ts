import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fileNames } from "../../src/cli/grade/pages.js";
import { causesOf } from "../../src/grader/causes.js";
import { Choices } from "../../src/grader/choices.js";
import { whyNoSource } from "../../src/grader/handed-in/sources.js";
import { classPage } from "../../src/grader/reports/class-page.js";
import { formatGradescope } from "../../src/grader/reports/gradescope.js";
import { formatJson } from "../../src/grader/reports/json.js";
import { studentPage } from "../../src/grader/reports/student-page.js";
import { formatSubmission } from "../../src/grader/reports/table.js";
import { caseResult, classResult, ungraded } from "../../src/grader/results.js";
import { parseCall, valueText } from "../../src/report/call-text.js";
import { NO_COLOUR } from "../../src/report/text.js";
import { mipsRun, scratch } from "../support/command.js";
import { gradeSource } from "../support/grading.js";

const calling = (routine: string) =>
  `addiu $sp, $sp, -4 | sw $ra, ($sp) | jal ${routine} | lw $ra, ($sp) | addiu $sp, $sp, 4`;
const call = (routine: string, argument, returns: number, more = {}) => ({
  name: `${routine} of ${JSON.stringify(argument)}`,
  call: routine,
  args: [argument],
  returns,
  ...more,
});

const person = (name: string) => ({ bytes: [21, 0, 0, 0, ...Buffer.from(name.padEnd(12, "\0"))] });

const SAMPLES = {
  "a wrong routine that others call": gradeSource(
    [
      call("four", 1, 4, { points: 5 }),
      call("negate", 1, -1, { points: 3 }),
      call("twice", 1, 2),
      call("twice", 5, 10),
    ],
    `four: ${calling("twice")} | sll $v0, $v0, 1 | jr $ra | twice: sll $v0, $a0, 2 | jr $ra | negate: move $v0, $a0 | jr $ra`,
  ),
  "a fault that several cases share": gradeSource(
    [call("outer", [7], 7), call("first", [7], 7), call("first", [8], 8), call("absent", 0, 0)],
    `outer: ${calling("first")} | jr $ra | first: lw $t0, ($a0) | lw $v0, ($t0) | jr $ra`,
  ),
  "registers that are not restored": gradeSource(
    [call("f", 1, 1), call("f", 2, 2), call("g", 3, 3), call("g", 4, 4)],
    `f: move $s0, $a0 | move $v0, $s0 | jr $ra | g: li $s1, 1 | li $s2, 2 | li $s3, 3 | move $v0, $a0 | jr $ra`,
  ),
  "a warning that two routines share": gradeSource(
    [call("f", [1], 1), call("g", [1], 1)],
    `f: ${calling("next")} | jr $ra | g: ${calling("next")} | jr $ra | next: lw $v0, 4($a0) | sltiu $v0, $v0, 0 | jr $ra`,
  ),
  "source that does not assemble": gradeSource([call("f", 1, 1), call("g", 1, 1)], "f: mvoe $v0, $a0 | g: jr $ra"),
  "text in a structure": gradeSource(
    [
      call("rename", person("Jane"), 0, { name: "rename", names: ["person"], after: { args: [person("Jake")] } }),
      call("age", [21, 0x656e_614a, 0, 0x6f44_2e4d, 0x65], 21, { name: "age" }),
    ],
    "rename: li $v0, 0 | jr $ra | age: li $v0, 0 | jr $ra",
  ),
  "a register that was not given": gradeSource([call("first", [7], 7)], "first: lw $v0, ($a3) | jr $ra"),
  "routines that count on the same register": gradeSource(
    [
      call("first", [7], 7),
      call("first", [8], 8),
      call("second", [7, 8], 8),
      call("both", [7], 7),
      call("other", 1, 1),
    ],
    `first: lw $v0, ($s7) | jr $ra | second: lw $v0, 4($s7) | jr $ra | both: ${calling("first")} | jr $ra | other: move $v0, $a1 | jr $ra`,
  ),
  "a forbidden instruction": gradeSource(
    [call("square", 2, 4, { forbid: ["mul"] }), call("square", 3, 9, { forbid: ["mul"] })],
    "square: mul $v0, $a0, $a0 | jr $ra",
  ),
  "nothing to mend": gradeSource([call("f", 1, 1)], "f: move $v0, $a0 | jr $ra"),
};

test("what a student reads", async () => {
  const texts = Object.entries(SAMPLES).map(([title, result]) => {
    const { output, tests } = JSON.parse(formatGradescope(result));
    const cases = tests.map((each) => `[${each.name}]\n${each.output}`.trimEnd());
    return `=== ${title}\n${formatSubmission(result, NO_COLOUR)}\n--- in Gradescope\n${[output, ...cases].join("\n")}\n`;
  });
  await expect(texts.join("\n")).toMatchFileSnapshot("feedback.txt");
});

test("bytes that are shown as text are read back as the same bytes, and scores stay numbers", () => {
  expect(valueText({ bytes: [70, 80, 90, 100, 65] })).toBe("bytes[70, 80, 90, 100, 65]");
  for (let seed = 1n; seed <= 200n; seed++) {
    const random = Choices.seeded(seed);
    const piece = () =>
      random.chance(0.5) ? [random.int(-128, 255)] : [...Buffer.from(random.pick(["Jane\0", 'say "a\\b"\n', "\0"]))];
    const data = { bytes: random.list(0, 12, piece).flat() };
    expect(parseCall(`f(${valueText(data)})`).args).toEqual([data]);
  }
});

test("--details explains the cases that are otherwise given a line", () => {
  const result = SAMPLES["a wrong routine that others call"];
  expect(formatSubmission(result, NO_COLOUR)).not.toContain(result.cases[3].reproduce);
  expect(formatSubmission(result, NO_COLOUR, true)).toContain(result.cases[3].reproduce);
});

test("in the JSON each case stands alone, with the fields that it always had", () => {
  const [{ cases }] = JSON.parse(
    formatJson(classResult("s", 1n, [SAMPLES["registers that are not restored"]])),
  ).submissions;
  for (const each of cases) {
    expect(each.details).toBe(each.findings.map(({ text }) => text).join(""));
    expect(Object.keys(each)).toEqual(expect.arrayContaining(["summary", "details", "reproduce", "findings"]));
    expect(JSON.stringify(each)).not.toMatch(/"(?:clues|notes|unrestored)"/);
  }
});

test("whatever calls whatever, each failed case has one cause, which waits only for earlier ones", () => {
  for (let seed = 1n; seed <= 300n; seed++) {
    const random = Choices.seeded(seed);
    const routine = () => random.pick(["a", "b", "c", "d", "e"]);
    const cases = random.list(0, 9, () =>
      caseResult({ name: "case" }, random.pick(["passed", "wrong", "wrong", "endless-loop", "error"]), {
        runs: 1,
        clues: { routine: routine(), calls: random.list(0, 3, routine), isUnrestored: random.chance(0.2) },
      }),
    );
    const causes = causesOf(cases);
    const sorted = causes.flatMap((cause) => cause.cases.map((each) => cases.indexOf(each)));
    expect(sorted.toSorted((a, b) => a - b)).toEqual(cases.flatMap(({ score }, i) => (score === 0 ? i : [])));
    causes.forEach(({ waitsFor }, i) => {
      const earlier = causes.slice(0, i).flatMap((cause) => cause.cases.map(({ clues }) => clues.routine));
      expect(earlier).toEqual(expect.arrayContaining([...waitsFor]));
    });
  }
});

test("a hidden case gives nothing away, even when it is the first thing to mend", () => {
  const result = gradeSource(
    [call("inner", 31337, 1, { hidden: true, points: 9 }), call("outer", 1, 1)],
    `outer: ${calling("inner")} | jr $ra | inner: li $v0, 0 | jr $ra`,
  );
  const { output, tests } = JSON.parse(formatGradescope(result));
  for (const text of [studentPage("s", result), output, tests[1].output]) expect(text).not.toMatch(/31337|inner\b/);
  expect(studentPage("s", result)).toContain("1 hidden case fails");
  expect(tests[0]).toMatchObject({ visibility: "after_published", output: expect.stringContaining("inner(31337)") });
});

test("a submission without a mark looks so on both pages, and counts in no figure", () => {
  const right = SAMPLES["nothing to mend"];
  const unmarked = ungraded(right.cases, { name: "bo", path: "bo" }, "error", "the suite failed: the answer is 42");
  const page = studentPage("s", unmarked);
  expect(page).toContain("This is no mark");
  expect(page).not.toMatch(/answer is 42|0 of 1|0 \/ 1\b/);
  const index = classPage(classResult("s", 1n, [right, unmarked]), String);
  expect(index).toMatch(/results are partial[^]*<b>1 of 1<\/b>mean[^]*No mark: the suite failed: the answer is 42/);
  expect(index).not.toContain("failed most");
});

test("the teacher's page says once that no program was handed in", () => {
  const { verdict, summary, notes } = whyNoSource(["report.pdf"]);
  const result = { ...ungraded(SAMPLES["nothing to mend"].cases, { name: "bo", path: "bo" }, verdict, summary), notes };
  expect(classPage(classResult("s", 1n, [result]), String).match(/only report\.pdf/g)).toHaveLength(1);
});

test("the teacher's page ranks the cases, and counts a finding once for each student", () => {
  const cases = [call("f", 1, 1), call("g", 1, 1)];
  const [right, careless] = ["move $v0, $a0 | jr $ra", "li $s0, 1 | li $s1, 1 | move $v0, $a0 | jr $ra"];
  const results = [`f: ${right} | g: ${careless}`, `f: ${careless} | g: ${careless}`, `f: ${right} | g: ${right}`].map(
    (source, i) => ({ ...gradeSource(cases, source), name: `student ${i}` }),
  );
  const [, body] = classPage(classResult("Lab", 1n, results), String).split("</style>");
  expect(
    body
      .replace(/<t[dh]\b[^>]*>/g, " | ")
      .replace(/<\/?(?:div|b|tr)\b[^>]*>/g, " ")
      .replace(/<[^>]*>/g, ""),
  ).toMatchInlineSnapshot(`
    "
    Lab For the teacher: 3 submissions, graded with seed 1 


       1 of 3 pass every case   1 of 2 mean   1 of 2 median  The cases failed most
       | Case | Students | Share | How it fails  | g of 1 | 2 | 66.7% | register not restored (2)
      | f of 1 | 1 | 33.3% | register not restored (1)
     
    The commonest findings in the cases that failed
       | Finding | Students | Share | For example  | A routine returns with an $s register, $sp or $fp changed | 2 | 66.7% | see student 0
     

    Marks
       | Student | Points | To mend first  | student 0 | 1 / 2 | g does not restore the registers that it must keep
      | student 1 | 0 / 2 | 2 routines do not restore the registers that they must keep
      | student 2 | 2 / 2 | passed
     


    "
  `);
});

test("every name gets a file of its own, on any disk", () => {
  const names = [
    "ana",
    "Ana Silva",
    "bo",
    "Bo",
    "../x",
    "a/b",
    "a\\b",
    "..",
    "",
    "con",
    "NUL.asm",
    "é",
    "e\u0301",
    "語".repeat(300),
  ];
  const files = [...fileNames(names).values()];
  expect(files.slice(0, 2)).toEqual(["ana.html", "Ana Silva.html"]);
  expect(new Set(files.map((file) => file.normalize().toLowerCase())).size).toBe(names.length);
  for (const file of files) {
    expect(file).not.toMatch(/[/\\]|^\.|^(?:con|nul)\./i);
    expect(Buffer.byteLength(file)).toBeLessThan(255);
  }
  expect(
    fileNames([files[5].replace(".html", "")])
      .values()
      .next().value,
  ).not.toBe(files[5]);
});

const SUITE = JSON.stringify({ version: 1, name: "<i>Lab", cases: [{ name: "<u>says", output: "hello" }] });
const saying = (text: string) => `.data\ns: .asciiz "${text}"\n.text\nla $a0, s\nli $v0, 4\nsyscall`;

test("--html writes linked pages in which names and output are text, and can do so again", async (context) => {
  const names = ["index", "<img src=x>#?%", "zoe.asm"];
  const files = Object.fromEntries(names.map((name, i) => [`class/${name}/a.asm`, saying(`</pre><script>${i}`)]));
  const cwd = scratch(context, { "suite.json": SUITE, ...files });
  const read = (file: string) => fs.readFileSync(path.join(cwd, "class/pages", file), "utf8");
  for (let time = 1; time <= 2; time++) {
    const all = fs.readdirSync(path.join(cwd, "class")).map((name) => `class/${name}`);
    expect((await mipsRun(["grade", "suite.json", ...all, "--html", "class/pages"], { cwd })).status).toBe(5);
  }
  const pages = [...read("index.html").matchAll(/href="([^"]*)"/g)].map(([, link]) => read(decodeURIComponent(link)));
  expect(pages.map((page) => [...new Set(page.match(/script&#62;\d/g))])).toEqual(
    [1, 0, 2].map((i) => [`script&#62;${i}`]),
  );
  for (const page of [read("index.html"), ...pages]) expect(page).not.toMatch(/<script|<img|<u>|<i>Lab/);
  expect(pages.map((page) => page.includes("zoe"))).toEqual([false, false, true]);
});

test.for([
  ["site", /site.index.html, which is not a page of marks/],
  ["marks.html", /--html needs a folder/],
  ["-", /--html needs a folder/],
] as const)("--html %s is refused before any grading", async ([folder, message], context) => {
  const cwd = scratch(context, { "suite.json": SUITE, "a.asm": saying("hello"), "site/index.html": "<p>Mine" });
  const { stdout, stderr } = await mipsRun(["grade", "suite.json", "a.asm", "--html", folder], { cwd });
  expect([stdout, stderr]).toEqual(["", expect.stringMatching(message)]);
  expect(fs.readFileSync(path.join(cwd, "site/index.html"), "utf8")).toBe("<p>Mine");
});

test("a routine whose name differs only in its capitals is pointed out, once", () => {
  const result = gradeSource([call("fact", [1], 1), call("fact", [3], 6)], "FACT: jr $ra");
  const text = formatSubmission(result, NO_COLOUR, true);
  expect(text.match(/no routine named `fact`|has `FACT`|In the case/g)).toEqual([
    "no routine named `fact`",
    "has `FACT`",
  ]);
});

test.for([".data | FACT: .word 1 | .text | nop", ".macro m | fact: nop | .end_macro | m"])(
  "no capitals are blamed for the lack of a routine in %j",
  (source) => {
    const [{ verdict, notes }] = gradeSource([call("fact", [1], 1)], source).cases;
    expect([verdict, notes]).toEqual(["missing", undefined]);
  },
);
