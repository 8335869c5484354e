// What makes a plain run start quickly: code that is loaded late, and bytecode that is saved by the build.
import { spawnSync } from "node:child_process";

/** A short run of a correct program for MARS needs none of these, so each is loaded when it is first used. */
export const DEFERRED = [
  "src/assembler/files/c-lines.ts",
  "src/assembler/forms/gnu.ts",
  "src/assembler/forms/mismatch.ts",
  "src/assembler/forms/spim.ts",
  "src/assembler/gnu/linker.ts",
  "src/assembler/gnu/preprocessor.ts",
  "src/assembler/gnu/statements.ts",
  "src/assembler/other-dialects.ts",
  "src/assembler/suggest.ts",
  "src/cli/obey.ts",
  "src/cli/options/settings.ts",
  "src/cli/run/options.ts",
  "src/report/diagnostics.ts",
  "src/report/messages.ts",
  "src/runner/call.ts",
  "src/runner/faults.ts",
  "src/runner/step-limit.ts",
  "src/syscalls/spim.ts",
  "src/translator/compiled-tiers.ts",
];

const EVERY_CELL = Array.from({ length: 64 }, (_, i) => `${i >> 3}\n${i & 7}\n`).join("");
const GAME = { words: ["asm/minesweeper.asm", "--isa", "r2000", "--seed", "1"], input: EVERY_CELL };
const gameWith = (...options) => ({ ...GAME, words: [...GAME.words, ...options] });

/** A file's bytecode comes from the first of these runs to load it, and has the functions which that run called. */
const REHEARSALS = [
  GAME,
  { words: ["asm/puzzle15.asm", "--seed", "1"], input: `7\n60\n${"wasdwdsa".repeat(600)}q\nn\n` },
  gameWith("--check", "--stats"),
  { words: GAME.words, input: "a mistake\n", status: 3 },
  gameWith("--trace", "-"),
];

/** Gives a message for each run that did not end as it should, and so may have saved too little. */
export function rehearse(command) {
  return REHEARSALS.flatMap(({ words, input, status = 0 }) => {
    const options = { input, stdio: ["pipe", "ignore", "pipe"], timeout: 60_000, killSignal: "SIGKILL" };
    const ended = spawnSync(process.execPath, ["--require", "./scripts/save-bytecode.cjs", command, ...words], options);
    if (ended.status === status) return [];
    const how = `ended with ${ended.status ?? ended.signal ?? ended.error}, not ${status}`;
    return `the rehearsal of \`mips-run ${words.join(" ")}\` ${how}, so runs may start slowly.\n${ended.stderr ?? ""}`;
  });
}
