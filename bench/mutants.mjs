// npm run bench:mutants [-- SEED [COUNT]]      How often `grade minesweeper-game` names the routine that has the bug.
// Each mutant is the bundled Minesweeper with one line changed. docs/games.md has the figures.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { printTable } from "./measure.mjs";

const [seed = 1, count = 150] = process.argv.slice(2).map(Number);
const FOLDER = "asm/minesweeper";
const ALIKE = [
  ["beq", "bne"],
  ["beqz", "bnez"],
  ["ble", "blt", "bge", "bgt"],
  ["blez", "bltz", "bgtz"],
  ["slt", "sle", "sgt"],
  ["addu", "subu"],
  ["BOMB", "HIDDEN"],
];

let state = seed;
function pick(items) {
  state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39) | 0;
  return items[(state >>> 8) % items.length];
}

/** The slips that one line can have, by kind: it is left out, or has another word, register, label or number. */
function slipsOf(line, text) {
  const each = (pattern, others) =>
    [...line.matchAll(pattern)].flatMap(({ 0: word, index }) =>
      others(word)
        .filter((other) => other !== word)
        .map((other) => line.slice(0, index) + other + line.slice(index + word.length)),
    );
  const code = text.replace(/#.*/g, "");
  const registers = [...new Set(code.match(/\$[astv]\d/g))];
  const labels = code.match(/^\w+(?=:\s*$)/gm);
  return [
    [""],
    each(/\w+/g, (word) => ALIKE.find((words) => words.includes(word)) ?? []),
    each(/\$[astv]\d/g, () => registers),
    each(/\b[a-z]+_\w+\b(?!\()/g, (word) => (labels.includes(word) ? labels.slice(1) : [])),
    each(/(?<![\w$])-?\d+(?![\w(])/g, (number) => [`${Number(number) - 1}`, `${Number(number) + 1}`]),
  ].filter((slips) => slips.length > 0);
}

async function loadGrader() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "mips-run-mutants-"));
  const outfile = path.join(scratch, "grader.mjs");
  const contents = `export { graderFor } from "./src/grader/grade.js"; export * from "./suites/minesweeper-game.js";`;
  await build({ stdin: { contents, resolveDir: "." }, bundle: true, format: "esm", platform: "node", outfile });
  const { graderFor, minesweeperGame } = await import(pathToFileURL(outfile).href);
  fs.rmSync(scratch, { recursive: true });
  return graderFor(minesweeperGame, { seed: 1n, seconds: 60 });
}

const grade = await loadGrader();
const files = new Map(fs.readdirSync(FOLDER).map((name) => [name, fs.readFileSync(path.join(FOLDER, name), "utf8")]));
// The macros belong to no routine.
const sites = [...files]
  .filter(([name]) => name !== "macros.asm")
  .flatMap(([name, text]) =>
    text
      .split("\n")
      .flatMap((line, at) => (/^\s+[a-z]/.test(line) ? { name, at, line: line.replace(/\s*#.*/, "") } : [])),
  );

const tried = new Set();
const rows = new Map();
while (tried.size < count) {
  const { name, at, line } = pick(sites);
  const slip = pick(pick(slipsOf(line, files.get(name))));
  const mutant = `${name}:${at + 1}: ${line.trim()}  ->  ${slip.trim() || "nothing"}`.replace(/ +/g, " ");
  if (tried.has(mutant)) continue;
  const mutated = new Map(files).set(name, files.get(name).split("\n").with(at, slip).join("\n"));
  const { verdict, cases } = grade({
    name: "mutant",
    path: "main.asm",
    sources: [{ path: "main.asm", content: mutated.get("main.asm") }],
    includes: { read: (file) => mutated.get(path.basename(file)) },
    find: () => undefined,
    debugOptions: () => [],
  });
  if (verdict === "refused") continue;
  tried.add(mutant);
  const routine = path.basename(name, ".asm");
  // The first failure is the one that a student reads.
  const failure = cases.find((each) => each.verdict !== "passed");
  const isNamed = failure?.bug?.routine === routine;
  const counts = [1, Number(failure !== undefined), Number(isNamed)];
  for (const key of [routine, "all"])
    rows.set(
      key,
      counts.map((more, i) => more + (rows.get(key)?.[i] ?? 0)),
    );
  if (!failure) console.log(`passes   ${mutant}`);
  else if (!isNamed) console.log(`${failure.bug?.routine ?? "nothing"} is named   ${mutant}   (${failure.summary})`);
}
printTable(
  `One-line mutants, seed ${seed}`,
  ["Routine", "Mutants", "Failed", "Named"],
  [...rows].toSorted((a, b) => a[1][0] - b[1][0]).map((row) => row.flat()),
);
