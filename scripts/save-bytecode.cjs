// Loaded with `node --require` before the command. When that ends, saves the bytecode of each script that had none.
const fs = require("node:fs");
const v8 = require("node:v8");
const vm = require("node:vm");

// V8 notes which functions were hot, and later starts would compile each of those again at its first call.
// It accepts saved bytecode only under the same flags, so this one is put back before saving.
v8.setFlagsFromString("--no-sparkplug");
process.on("exit", () => v8.setFlagsFromString("--sparkplug"));

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options.cachedData) return;
    process.on("exit", () => fs.writeFileSync(options.filename.replace(/cjs$/, "cache"), this.createCachedData()));
  }
};
