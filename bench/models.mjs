// The section of the benchmark on `mips-run analyze`.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { geometricMean, isInstalled, median, printTable, timed, withMemory } from "./measure.mjs";

const ROUNDS = 3;
const OURS = [process.execPath, "dist/mips-run.cjs", "analyze"];
const MODELS = {
  pipeline: ["--pipeline"],
  cache: ["--cache", "4k:16:2"],
  "three caches": ["--cache", "4k:16:2", "--icache", "1k:16:1", "--l2", "64k:64:8"],
  predictor: ["--predictor", "gshare"],
  profile: ["--profile"],
};
MODELS["all at once"] = [...MODELS.pipeline, ...MODELS["three caches"], ...MODELS.predictor, ...MODELS.profile];
/** The report follows the program's output, after an empty line. */
const REPORT = /\n(?:Pipeline|Data cache|Branch prediction|Profile)[^]*/;

/** Calls, branches and misses all over the heap, for ever. */
const RESTLESS = `main: lui $s1, 0x1004
again: jal touch
j again
touch: mul $s0, $s0, 1664525
addiu $s0, $s0, 12345
srl $t0, $s0, 13
sll $t0, $t0, 2
addu $t0, $t0, $s1
bltz $s0, read
sw $s0, 0($t0)
read: lw $t1, 0($t0)
jr $ra
`;

function againstSpim() {
  if (!isInstalled("spim")) return console.log("\nSkipped the models' speed: needs spim.");
  const workloads = JSON.parse(fs.readFileSync("bench/workloads/workloads.json", "utf8"));
  const rows = workloads.map(({ name, small }) => {
    const file = `bench/workloads/${name}.asm`;
    // The small size of `print` is a tenth of the others, and would measure little but Node's start.
    const size = name === "print" ? { stdin: `${10 * small.stdin}\n` } : small;
    const { seconds, output } = timed(["spim", "-file", file], size, /^[^]*?Loaded: .*\n/);
    const expected = { stdin: size.stdin, stdout: output };
    const ours = (words) =>
      median(Array.from({ length: ROUNDS }, () => timed([...OURS, file, ...words], expected, REPORT).seconds));
    return { name, ratios: Object.values(MODELS).map((words) => seconds / ours(words)) };
  });
  const means = Object.keys(MODELS).map((_, i) => geometricMean(rows.map(({ ratios }) => ratios[i])));
  printTable(
    "The models: SPIM's time over ours",
    ["Workload", ...Object.keys(MODELS)],
    [...rows, { name: "geometric mean", ratios: means }].map(({ name, ratios }) =>
      [name].concat(ratios.map((each) => each.toFixed(1))),
    ),
  );
}

function memory() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "mips-run-bench-"));
  const file = path.join(folder, "restless.asm");
  try {
    fs.writeFileSync(file, RESTLESS);
    const rows = ["1e7", "3e7", "3e8"].map((steps) => {
      const { megabytes } = withMemory([...OURS, file, "--max-steps", steps, ...MODELS["all at once"]], { status: 4 });
      return [Number(steps).toLocaleString("en"), Math.round(megabytes)];
    });
    printTable("The models, all at once: memory", ["Instructions", "Peak MB"], rows);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function models() {
  againstSpim();
  memory();
}
