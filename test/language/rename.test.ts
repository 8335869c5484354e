import { expect, test } from "vitest";
import { folded, normalize } from "../../src/assembler/files/paths.js";
import { EditedProject } from "../../src/language/project.js";
import { rename } from "../../src/language/rename.js";

/** Renames at ‸, on a disk that ignores case as Windows does, and gives the lines that change. " | " is a line break. */
function renamed(sources, name = "g", settings = {}) {
  const folder = normalize("c:\\hw") + "/";
  const files = Object.entries(sources).map(([file, text]) => ({
    path: folder + file,
    text: text.replaceAll(" | ", "\n"),
  }));
  const { path, text } = files.find((file) => file.text.includes("‸"));
  const before = text.split("‸")[0].split("\n");
  const disk = {
    read: (wanted) => files.find((file) => folded(file.path) === folded(wanted))?.text.replace("‸", ""),
    list: (wanted) => (folded(wanted) === folded(folder) ? Object.keys(sources) : []),
  };
  const cursor = { path, line: before.length, column: before.at(-1).length + 1 };
  const edits = rename(new EditedProject(disk, () => [path], settings), cursor, name);
  return edits.map(({ range }) => `${range.path.replace(folder, "")}:${range.line}`).toSorted();
}

test.for([
  ["a broken line, from its definition", "main: jal f, $t0 (", ".globl f | ‸f: jr $ra"],
  ["a broken line, from that line", "main: jal ‸f, $t0 (", ".globl f | f: jr $ra"],
])("a neighbour's global is renamed on %s", ([, user, library]) => {
  expect(renamed({ "a.asm": user, "b.asm": library })).toEqual(["a.asm:1", "b.asm:1", "b.asm:2"]);
});

test("a neighbour's global is renamed in a macro that is not called yet", () => {
  const files = { "a.asm": ".macro m | jal f | .end_macro | main: nop", "b.asm": ".globl f | ‸f: jr $ra" };
  expect(renamed(files)).toEqual(["a.asm:2", "b.asm:1", "b.asm:2"]);
});

test("a global is renamed in a neighbour that only a broken line calls, unless the name is taken there", () => {
  const files = { "a.asm": ".globl back | main: jal f ( | ‸back: nop", "b.asm": ".globl f | f: own: j back" };
  expect(renamed(files)).toEqual(["a.asm:1", "a.asm:3", "b.asm:2"]);
  expect(() => renamed(files, "own")).toThrow("already a label named `own`, at b.asm:2");
});

test("a use that two neighbours could answer is refused", () => {
  const library = ".globl f | f: jr $ra";
  expect(() => renamed({ "a.asm": "main: jal ‸f", "b.asm": library, "c.asm": library })).toThrow("in several files");
});

test("an error elsewhere does not let a rename move the start", () => {
  expect(() => renamed({ "a.asm": ".globl main | f: jr $ra | ‸main: nop | ad $t0" })).toThrow("where it starts");
});

test("a label may take the name that a line is missing", () => {
  expect(renamed({ "a.asm": "main: j g | ‸f: nop" })).toEqual(["a.asm:2"]);
});

test.for(["default", "spim", "gnu"])("in %s, a statement after a `;` is renamed, also from there", (dialect) => {
  for (const text of ["main: ‸f: nop | nop; j f; j f", "main: f: nop | nop; j ‸f; j f"])
    expect(renamed({ "a.s": text }, "g", { dialect })).toEqual(["a.s:1", "a.s:2", "a.s:2"]);
});

test("a remark after a `;` is left alone", () => {
  expect(renamed({ "a.s": "main: ‸f: nop | nop; goes to f" })).toEqual(["a.s:1"]);
});

test.for(["Macros.ASM", "C:/hw/macros.asm", "c:/hw/macros.asm"])("a file included as %s is edited once", (written) => {
  const files = {
    "a.asm": `.include "${written}" | main: ‸m`,
    "b.asm": '.include "macros.asm" | main: m',
    "macros.asm": ".macro m | nop | .end_macro",
  };
  expect(renamed(files)).toEqual(["a.asm:2", "b.asm:2", "macros.asm:1"]);
});
