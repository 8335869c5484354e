// Starts the bundled command from the bytecode that the build saved, which halves the time before the first
// instruction. Another version of Node ignores that bytecode, and compiles the source as usual.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";

const filename = path.join(__dirname, "command.cjs");
const cachePath = path.join(__dirname, "command.cache");
const cachedData = fs.existsSync(cachePath) ? fs.readFileSync(cachePath) : undefined;
const script = new vm.Script(fs.readFileSync(filename, "latin1"), { filename, cachedData });

if (process.env.MIPS_RUN_WRITE_CACHE) process.on("exit", () => fs.writeFileSync(cachePath, script.createCachedData()));
script.runInThisContext()(require);
