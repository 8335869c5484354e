// What a run loads. How long that takes is for the benchmark.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { COMMAND, launch, ROOT, scratch } from "../support/command.js";

const SPY = `const vm = require("node:vm");
const scripts = [];
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    scripts.push({ name: require("node:path").basename(options.filename, ".cjs"), cached: this.cachedDataRejected === false });
  }
};
process.on("exit", () => require("node:fs").writeFileSync("scripts.json", JSON.stringify(scripts)));`;

const counting = (count) => `main: li $t0, ${count}\nagain: addi $t0, $t0, -1\nbgtz $t0, again\nli $v0, 10\nsyscall\n`;
const PLAIN = { name: "plain", cached: true };

async function loadedBy(context, source, words, stdin = "") {
  const cwd = scratch(context, { "spy.cjs": SPY, "p.asm": source });
  const { child, ended } = launch(process.execPath, ["-r", "./spy.cjs", COMMAND, ...words], { cwd });
  child.stdin.end(stdin);
  expect((await ended).status).toBe(0);
  return JSON.parse(fs.readFileSync(path.join(cwd, "scripts.json"), "utf8"));
}

test.for(["mips32", "r2000"])("a short run on %s is one file, from its saved bytecode", async (isa, context) => {
  expect(await loadedBy(context, counting(100), ["p.asm", "--isa", isa])).toEqual([PLAIN]);
  const moves = Array.from({ length: 64 }, (_, i) => `${i >> 3}\n${i & 7}\n`).join("");
  const game = [path.join(ROOT, "asm/minesweeper.asm"), "--seed", "1", "--isa", isa];
  expect(await loadedBy(context, "", game, moves)).toEqual([PLAIN]);
});

test("a long run loads the translator, from its saved bytecode", async (context) => {
  const scripts = await loadedBy(context, counting(100_000), ["p.asm"]);
  expect(scripts).toContainEqual({ name: "translator-compiled-tiers", cached: true });
});

test("the other commands start from saved bytecode too", async (context) => {
  expect(await loadedBy(context, counting(1), ["asm", "p.asm"])).toEqual([{ name: "command", cached: true }]);
});
