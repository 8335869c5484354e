// What a run loads. How long that takes is for the benchmark.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { rehearse } from "../../scripts/start-up.mjs";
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

test("saved bytecode does not name the folder in which it was made", () => {
  expect(fs.readFileSync(path.join(ROOT, "dist/plain.cache")).includes(path.join(ROOT, "dist"))).toBe(false);
});

test("a part that has gone is told of in words", async (context) => {
  const copies = ["mips-run.cjs", "plain.cjs"].map((name) => [name, fs.readFileSync(path.join(ROOT, "dist", name))]);
  const cwd = scratch(context, { ...Object.fromEntries(copies), "p.asm": "lw $t0, 1($zero)" });
  const { status, stderr } = await launch(process.execPath, ["mips-run.cjs", "p.asm"], { cwd }).ended;
  expect(status).toBe(1);
  expect(stderr).toMatch(/^mips-run: error: cannot use .*parts.*: there is no such file or folder\n$/);
});

test("the build's rehearsals end as they should, and one that does not is told of", (context) => {
  expect(rehearse(COMMAND)).toEqual([]);
  const broken = path.join(scratch(context, { "broken.cjs": 'throw new Error("no such part");' }), "broken.cjs");
  expect(rehearse(broken)[0]).toMatch(/minesweeper.* ended with 1, not 0.*no such part/s);
});

/** Counts the run's requests for each part. As the run ends, loads them all, and lists each export and its type. */
const PARTS_SPY = `const fs = require("node:fs");
const vm = require("node:vm");
const requests = {};
let counting;
vm.Script = class extends vm.Script {
  runInThisContext() {
    return (ownRequire, load, module) => {
      counting ??= (name) => ((requests[name] = (requests[name] ?? 0) + 1), load(name));
      super.runInThisContext()(ownRequire, counting, module);
    };
  }
};
process.on("exit", () => {
  const seen = { requests: { ...requests } };
  seen.exported = JSON.parse(process.env.PARTS).flatMap((part) =>
    Object.entries(counting("parts/" + part)).map(([name, value]) => ({ part, name, type: typeof value })),
  );
  fs.writeFileSync("seen.json", JSON.stringify(seen));
});`;

test("every part is strict, loads and has its exports, and a deferred name is fetched only once", async (context) => {
  const files = fs.readdirSync(path.join(ROOT, "dist/parts")).filter((name) => name.endsWith(".cjs"));
  const textOf = (file) => fs.readFileSync(path.join(ROOT, "dist/parts", file), "latin1");
  expect(["../plain.cjs", ...files].filter((file) => !/^[^{]*\{\s*"use strict"/.test(textOf(file)))).toEqual([]);

  const source = "main: li $t0, 50\nagain: li $v0, 1\nsyscall\naddi $t0, $t0, -1\nbgtz $t0, again\njr $ra\n";
  const cwd = scratch(context, { "spy.cjs": PARTS_SPY, "p.asm": source });
  const env = { PARTS: JSON.stringify(files.map((file) => path.basename(file, ".cjs"))) };
  const words = ["-r", "./spy.cjs", COMMAND, "p.asm", "--dialect", "spim"];
  expect(await launch(process.execPath, words, { cwd, env }).ended).toMatchObject({ status: 0, stderr: "" });
  const { requests, exported } = JSON.parse(fs.readFileSync(path.join(cwd, "seen.json"), "utf8"));
  expect(requests["parts/syscalls-spim"]).toBe(1);
  expect(exported).toContainEqual({ part: "runner-faults", name: "faultAt", type: "function" });
  expect(exported.filter(({ type }) => type === "undefined")).toEqual([]);
});
