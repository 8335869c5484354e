import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openSubmission } from "../../src/cli/files/confinement.js";
import { graderFor } from "../../src/grader/grade.js";
import { HANDED_IN_LIMITS } from "../../src/grader/handed-in/files.js";
import { studentsIn } from "../../src/grader/handed-in/students.js";
import { openZip } from "../../src/grader/handed-in/zip.js";
import { bytesOf, moodle, patched, RIGHT, WRONG, zipOf } from "../support/downloads.js";

const PRINTS = { name: "prints", output: "7" };
const calls = (call) => ({ name: call, call, returns: 7 });
const routine = (name, value = 7) => `${name}: li $v0, ${value}\njr $ra\n`;
const including = (name) => RIGHT.replace("li $a0, 7", `nop\n.include "${name}"`);
const SEVEN = "li $a0, 7";
const CALLER = RIGHT.replace("li $a0, 7", "jal f\nmove $a0, $v0");
const MATERIALS = { data: (name) => (name === "driver.asm" ? bytesOf(CALLER) : undefined), solution: undefined };

function graded(files, cases: object[] = [PRINTS]) {
  const handed = Object.entries(files).map(([path, content]) => ({ path, content: bytesOf(content) }));
  const job = { name: "ana", path: "class.zip", isAlone: false, student: { key: "1", files: handed } };
  const submission = openSubmission(job, {}, { routines: cases.flatMap(({ call }) => (call ? [[call]] : [])) });
  if ("verdict" in submission) return submission;
  return graderFor({ version: 1, cases }, { seed: 1n, seconds: 100 }, undefined, MATERIALS)(submission);
}

function rollOf(paths: string[], isZip = true) {
  const students = studentsIn(
    paths.map((path) => ({ path, size: 0 })),
    isZip,
  );
  return students.map(({ name, files, isLate }) =>
    `${name}${isLate ? " late" : ""}: ${[...files.values()].filter(Boolean).join(" ")}`.trim(),
  );
}

test.for([
  [
    "Moodle's folders",
    [
      moodle("Ana Sá_1", "a/b.asm"),
      "Ana Sá_1_assignsubmission_onlinetext_/onlinetext.html",
      "Bo_2_assignsubmission_file/c.asm",
    ],
    ["Ana Sá (1): a/b.asm onlinetext.html", "Bo (2): c.asm"],
  ],
  [
    "Moodle without folders",
    ["Ana_1_assignsubmission_file_lab_3.asm", "Ana_1_assignsubmission_file_m.asm"],
    ["Ana (1): lab_3.asm m.asm"],
  ],
  [
    "Moodle's groups",
    [moodle("Default group", "a.asm"), moodle("Group 2_7", "a.asm")],
    ["Default group: a.asm", "Group 2 (7): a.asm"],
  ],
  [
    "two students of one name",
    [moodle("Ana_1", "a.asm"), moodle("Ana_2", "a.asm")],
    ["Ana (1): a.asm", "Ana (2): a.asm"],
  ],
  ["an empty folder", [moodle("Ana_1"), moodle("Bo_2", "a.asm")], ["Ana (1):", "Bo (2): a.asm"]],
  ["one student alone", [moodle("Ana_1", "a.asm"), moodle("Ana_1", "b.asm")], ["Ana (1): a.asm b.asm"]],
  [
    "sections",
    ["A/", `A/${moodle("Ana_1", "a.asm")}`, `B/${moodle("Ana_1", "a.asm")}`],
    ["A/Ana (1): a.asm", "B/Ana (1): a.asm"],
  ],
  [
    "Canvas",
    ["sáana_11_900_lab_3_2026_b.asm", "sáana_11_901_m.asm", "sáana_LATE_12_902_a-1.asm", "bo_13_text.html"],
    ["bo (13): text.html", "sáana (11): lab_3_2026_b.asm m.asm", "sáana (12) late: a-1.asm"],
  ],
  [
    "Canvas, anonymously",
    ["anon_x7Kq2_900_a.asm", "LATE_anon_12345_901_a.asm"],
    ["anon_12345 late: a.asm", "anon_x7Kq2: a.asm"],
  ],
  [
    "wrapping folders",
    ["x/", "x/y/", "x/y/ana_1_900_a.asm", "x/y/bo_2_901_a.asm"],
    ["ana (1): a.asm", "bo (2): a.asm"],
  ],
  [
    "no platform",
    ["class/ana/lab_3_2026_a.asm", "class/Ana/a.asm", "class/bo.zip"],
    ["ana: lab_3_2026_a.asm", "Ana 2: a.asm", "bo.zip: bo.zip"],
  ],
] as const)("the students are found in %s", ([, paths, roll]) => expect(rollOf([...paths])).toEqual(roll));

test("a folder with one student's folder in it is a class of one", () => {
  expect(rollOf(["ana/", "ana/a.asm", "ana/b.asm"], false)).toEqual(["ana: a.asm b.asm"]);
});

test("whatever a name in a zip says, the file stays with its student and keeps its content", () => {
  const part = fc.constantFrom(
    "..",
    ".",
    "",
    "a",
    "é",
    "C:",
    "__proto__",
    "b c",
    "Bo_2_assignsubmission_file_",
    "bo_2_900_x",
  );
  const name = fc
    .array(fc.tuple(part, fc.constantFrom("/", "\\")), { maxLength: 5 })
    .map((parts) => `${parts.flat().join("")}f.asm`);
  const owner = fc.constantFrom("Ana_1", "Bo_2", ". Cy_3");
  const property = fc.property(
    fc.array(fc.tuple(fc.constantFrom("", "/", "../", "C:\\"), owner, name), { minLength: 1 }),
    (list) => {
      const files = Object.fromEntries(list.map(([root, student, file]) => [root + moodle(student, file), student]));
      const zip = openZip(zipOf(files), 100)!;
      const found = studentsIn(zip.entries, true).flatMap((student) => {
        for (const path of student.files.values()) expect(path).not.toMatch(/^\/|\\|(?:^|\/)\.\.?\//);
        return zip.read([...student.files.keys()]).map((file) => {
          const content = new TextDecoder().decode(file.content);
          expect(student.name).toBe(content.replace(/_(\d)/, " ($1)"));
          return content;
        });
      });
      expect(found.toSorted()).toEqual(Object.values(files).toSorted());
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("whichever byte of a zip is damaged, a file is read rightly or not at all", () => {
  for (const level of [0, 6] as const) {
    const whole = zipOf({ "a.asm": RIGHT }, level);
    const contents = Array.from(whole).flatMap((byte, at) => {
      const zip = openZip(whole.with(at, byte ^ 1), 9);
      return (
        zip?.read(zip.entries).flatMap((file) => ("content" in file ? new TextDecoder().decode(file.content) : [])) ??
        []
      );
    });
    expect(new Set(contents)).toEqual(new Set([RIGHT]));
  }
});

test.for([
  ["lab3.asm.txt, with its macros", { "lab3.asm.txt": including("m.asm"), "m.asm.txt": SEVEN }],
  [".mips", { "lab3.mips": RIGHT }],
  [
    "no extension, beside a report that quotes code",
    { lab3: RIGHT, README: "I load it\nlike this:\nli $a0, 7\nand print." },
  ],
  ["no extension, beside its macros", { lab3: including("m.asm"), "m.asm": SEVEN }],
  ["another extension, in UTF-16", { "lab3.as": Buffer.from(`\ufeff${RIGHT}`, "utf16le") }],
  ["reports beside it", { "a.asm": RIGHT, "report.pdf": "%PDF-", "report.docx": zipOf({ "b.asm": WRONG }) }],
  ["Canvas's resubmissions", { "lab3-2.asm": including("M.asm"), "m-1.asm": SEVEN }],
  ["a name that only looks like one", { "a.asm": including("m-1.asm"), "m-1.asm": SEVEN }],
  ["zips three deep", { "a.zip": zipOf({ "b.ZIP": zipOf({ c: zipOf({ "x/y/a.asm": RIGHT }) }) }) }],
  ["macOS's litter", { "a.zip": zipOf({ "__MACOSX/x/a.asm": WRONG, "x/._a.asm": "\0\x05", "x/a.asm": RIGHT }) }],
  ["backslashes", { "a.zip": zipOf({ "x\\a.asm": including("lib/m.asm"), "x\\lib\\m.asm": SEVEN }) }],
  [
    "an accent from Windows",
    { "a.zip": patched(zipOf({ "a.asm": including("año.asm"), "aQQ.asm": SEVEN }), "aQQ", "a\xa4o") },
  ],
  [
    "an accent from macOS",
    { "a.zip": patched(zipOf({ "a.asm": including("año.asm"), "aQQQQ.asm": SEVEN }), "aQQQQ", "an\xcc\x83o") },
  ],
] as const)("a submission is found with %s", ([, files]) => {
  const { verdict, notes } = graded(files);
  expect([verdict, notes]).toEqual(["passed", undefined]);
});

const GOOD_ZIP = zipOf({ "a.asm": RIGHT }, 0);
const many = Array.from({ length: HANDED_IN_LIMITS.files }, (_, i) => [`${i}.asm`, ""]);

test.for([
  [{ "report.pdf": "%PDF-" }, "refused", /no \.asm or \.s file of its own, only report\.pdf/],
  [{}, "refused", /no \.asm or \.s file/],
  [{ "a.rar": "Rar!" }, "unreadable", /a\.rar is not a zip/],
  [{ "a.zip": "Rar!" }, "unreadable", /a\.zip is not a zip, whatever/],
  [{ "a.zip": GOOD_ZIP.subarray(0, 99) }, "unreadable", /a\.zip is damaged/],
  [{ "a.zip": patched(GOOD_ZIP, "$a0, 7", "$a0, 8") }, "unreadable", /a\.zip\/a\.asm is damaged/],
  [
    { "a.zip": zipOf({ "b.zip": zipOf({ "c.zip": zipOf({ "d.zip": GOOD_ZIP }) }) }) },
    "unreadable",
    /d\.zip lies too deep/,
  ],
  [{ "a.zip": zipOf(Object.fromEntries(many), 0) }, "unreadable", /too many files: .* 2,000/],
  [
    { "a.zip": zipOf({ [moodle("Ana_101", "a.asm")]: RIGHT, [moodle("Bo_102", "a.asm")]: RIGHT }) },
    "unreadable",
    /several students/,
  ],
] as const)("submission %# cannot be tried, and says why", ([files, verdict, why]) => {
  expect(graded(files)).toMatchObject({ verdict, summary: expect.stringMatching(why) });
});

const GLOBAL = ".globl main\n";

test.for([
  ["the first by name", { "a.asm": RIGHT, "b.asm": WRONG }, "Graded a.asm, and not b.asm."],
  [
    "the last copy",
    { "a.asm": GLOBAL + WRONG, "a (2).asm": GLOBAL + WRONG, "a (10).asm": GLOBAL + RIGHT },
    "Graded a (10).asm, and not a (2).asm or a.asm.",
  ],
  [
    "the one named .asm",
    { "a.asm.txt": WRONG, "b.mips": WRONG, "c.asm": RIGHT },
    "Graded c.asm, and not a.asm.txt or b.mips.",
  ],
  ["the one that assembles", { "a.asm": "main: frob", "b.asm": RIGHT }, "Graded b.asm, and not a.asm."],
  ["the global main", { "a.asm": WRONG, "b.asm": GLOBAL + RIGHT }, "Graded b.asm, and not a.asm."],
  ["the one with a main", { "a.asm": WRONG.slice(6), "b.asm": RIGHT }, "Graded b.asm, and not a.asm."],
  [
    "the first, if neither has a main",
    { "a.asm": RIGHT.slice(6), "b.asm": WRONG.slice(6) },
    "Graded a.asm, and not b.asm.",
  ],
  [
    "one copy of a library",
    { "a.asm": CALLER, "f.asm": `.globl f\n${routine("f", 1)}`, "f (1).asm": `.globl f\n${routine("f")}` },
    "Graded a.asm and f (1).asm, and not f.asm.",
  ],
  ["the outer folder", { "a.asm": RIGHT, "old/a.asm": WRONG }, "Graded a.asm, and not old/a.asm."],
  ["src", { "x/src/a.asm": RIGHT, "old/a.asm": WRONG }, "Graded x/src/a.asm, and not old/a.asm."],
  [
    "the later of two with one name",
    { "a.zip": patched(zipOf({ "a.asm": WRONG, "Q.asm": RIGHT }), "Q.asm", "a.asm") },
    "Graded a (2).asm, and not a.asm.",
  ],
  [
    "what can be opened",
    { "a.asm": RIGHT, "b.7z": "" },
    "Left out: b.7z is not a zip, and no other kind of archive is opened.",
  ],
] as const)("of two programs, %s is graded", ([, files, note]) => {
  expect(graded(files)).toMatchObject({ verdict: "passed", notes: [note] });
});

test("the routines that the suite calls come before the name, and may lie in several programs", () => {
  const better = graded({ "a.asm": WRONG, "b.asm": RIGHT + routine("f") }, [PRINTS, calls("f")]);
  expect(better).toMatchObject({ verdict: "passed", notes: ["Graded b.asm, and not a.asm."] });
  const parts = { "a.asm": RIGHT + routine("f"), "b.asm": WRONG + routine("g") };
  expect(graded(parts, [PRINTS, calls("f"), calls("g")])).toMatchObject({
    verdict: "passed",
    notes: ["a.asm and b.asm each have a main. The one in a.asm was run."],
  });
  expect(graded(parts, [calls("f"), calls("g")]).notes).toBeUndefined();
});

test("with a driver, copies are rivals, and a file that it may need is kept", () => {
  const driven = { ...PRINTS, name: "driven", driver: "driver.asm" };
  const copies = graded({ "a.asm": routine("f", 1), "a (1).asm": routine("f") }, [driven]);
  expect(copies).toMatchObject({ verdict: "passed", notes: ["Graded a (1).asm, and not a.asm."] });
  const started = graded({ "a.asm": routine("f", 1), "b.asm": routine("f") + routine("g") }, [driven]);
  expect(started).toMatchObject({ verdict: "passed", notes: ["Graded b.asm, and not a.asm."] });
  const apart = graded({ "a.asm": RIGHT + routine("g"), "b.asm": routine("f") }, [PRINTS, driven]);
  expect([apart.verdict, apart.notes]).toEqual(["passed", undefined]);
});

const LONG_F = `f: ${"nop\n".repeat(12)}li $v0, 7\njr $ra\n`;
test.for([
  ["stray macros beside the zip", { "macros.asm": ".macro m\nx: nop\n.end_macro", "a.zip": zipOf({ "a.asm": RIGHT }) }],
  ["macros beside a source without its name", { "macros.asm": ".eqv N 1", "a.txt": RIGHT.replace("main:", "") }],
  ["a zip of what a loose file includes", { "a.asm": including("b.asm"), "b.zip": zipOf({ "b.asm": SEVEN }) }],
  ["a routine without a source's name", { "a.asm": CALLER, "f.txt": `.globl f\n${routine("f")}` }],
  ...["bal f", "bgezal $zero, f", "la $t9, f\njalr $t9"].map((call) => [
    `such a routine that \`${call}\` calls`,
    { "a.asm": CALLER.replace("jal f", call), "f.txt": `.globl f\n${routine("f")}` },
  ]),
  [
    "such a routine with a compiler's name",
    { "a.asm": CALLER.replace("jal f", "jal $L3 # a comment"), "f.txt": `.globl $L3\n${routine("$L3")}` },
  ],
  ["a backup's folder", { "backup/a.asm": WRONG, "final/a.asm": RIGHT }],
  ["Windows's copy", { "a - Copy.asm": WRONG, "a.asm": RIGHT }],
  ["a name that only has a spare's letters", { "golden/a.asm": RIGHT, "z/a.asm": WRONG }],
  ["the labs before this one", { "lab1/a.asm": RIGHT, "lab2/f.asm": routine("f") }, [calls("f")]],
  [
    "an earlier lab with one of the routines",
    { "lab1/a.asm": routine("f"), "lab2/a.asm": ["f", "g", "h"].map((name) => routine(name)).join("") },
    ["f", "g", "h"].map(calls),
  ],
  ["a test beside the zip", { "test.asm": CALLER, "a.zip": zipOf({ "f.asm": routine("f") }) }, [calls("f")]],
  [
    "routines in a folder that is included",
    { "a.asm": 'nop\n.include "lib/f.asm"', "lib/f.asm": routine("f") },
    [calls("f")],
  ],
  ["the file that the course gave out", { "a.asm": "f: jr $ra", "mine.asm": LONG_F }, [calls("f")]],
])("the work is found in spite of %s", ([, files, cases]) => {
  expect(graded(files, cases).verdict).toBe("passed");
});

test("a scrap beside an archive that cannot be opened earns no mark, rather than 0", () => {
  expect(graded({ "macros.asm": ".eqv N 1", "a.rar": "Rar!" }).verdict).toBe("unreadable");
  expect(graded({ "test.asm": CALLER, "a.rar": "Rar!" }, [calls("f")]).verdict).toBe("unreadable");
  expect(graded({ "f.asm": routine("f", 6), "a.rar": "Rar!" }, [calls("f")]).verdict).toBe("wrong");
});

test("online text is not taken for source", () => {
  expect(graded({ "text.html": `<pre>${RIGHT}</pre>` }).notes).toEqual([
    expect.stringMatching(/^No program.*text\.html/),
  ]);
});

test("a note names a whole folder at once", () => {
  const version = (folder) => ({
    [`${folder}/a.asm`]: RIGHT,
    [`${folder}/f.asm`]: `.globl f\n${routine("f")}`,
    [`${folder}/g.asm`]: `.globl g\n${routine("g")}`,
  });
  expect(graded({ ...version("v1"), ...version("v2") }).notes).toEqual([
    "Graded the files in v1/, and not the files in v2/.",
  ]);
});

test("a course's own names, in Canvas's shape, do not make the class one student", () => {
  const names = ["hw_1_20231234_ana.asm", "hw_1_20235678_bo.asm"];
  expect(rollOf(names)).toEqual(names.map((name) => `${name}: ${name}`));
  expect(rollOf(["ana_101_9001_a.asm", "ana_101_9002_b.asm"])).toEqual(["ana (101): a.asm b.asm"]);
});

test("the file that several test programs include is the one graded, unless it needs them", () => {
  const trial = `${CALLER}\n.include "f.asm"\n.data\nseven: .word 7\n`;
  const outcome = (text) => {
    const { verdict, notes } = graded({ "a_test.asm": trial, "b_test.asm": trial, "f.asm": text }, [calls("f")]);
    return [verdict, ...notes];
  };
  expect(outcome(routine("f"))).toEqual(["passed", "Graded f.asm, and not a_test.asm or b_test.asm."]);
  expect(outcome("f: lw $v0, seven\njr $ra\n")).toEqual(["passed", "Graded a_test.asm, and not b_test.asm."]);
});
