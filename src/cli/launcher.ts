// Starts the bundled command from the bytecode that the build saved, which halves the time before the first
// instruction. Another version of Node ignores that bytecode, and compiles the source as usual.
import fs from "node:fs";
import vm from "node:vm";
import { isPlainRun, isServer } from "./words.js";

const loaded = new Map<string, unknown>();

/** A bundle, or one of its parts. The build wraps each in a function of `require`, `load` and `module`. */
function load(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = `${__dirname}/${name}.cjs`;
  const cachePath = `${__dirname}/${name}.cache`;
  const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined;
  const part = { exports: {} };
  new vm.Script(fs.readFileSync(filename, "latin1"), { filename, cachedData }).runInThisContext()(require, load, part);
  loaded.set(name, part.exports);
  return part.exports;
}

const words = process.argv.slice(2);
load(isPlainRun(words) ? "plain" : isServer(words) ? "servers" : "command");
