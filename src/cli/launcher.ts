// Starts the bundled command from the bytecode that the build saved, which halves the time before the first
// instruction. Another version of Node ignores that bytecode, and compiles the source as usual.
import fs from "node:fs";
import vm from "node:vm";
import { isPlainRun, isServer } from "./words.js";

const loaded = new Map<string, unknown>();

/** A bundle, or one of its parts. The build wraps each in a function of `require`, `load` and `module`. */
function load(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const cachePath = `${__dirname}/${name}.cache`;
  const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined;
  const part = { exports: {} };
  const source = fs.readFileSync(`${__dirname}/${name}.cjs`, "latin1");
  // The name is saved with the bytecode, so it must not tell where the package was built.
  new vm.Script(source, { filename: `dist/${name}.cjs`, cachedData }).runInThisContext()(require, load, part);
  loaded.set(name, part.exports);
  return part.exports;
}

const words = process.argv.slice(2);
load(isPlainRun(words) ? "plain" : isServer(words) ? "servers" : "command");
