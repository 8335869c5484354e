// Loaded with `node --require` before the command. When that ends, saves the bytecode of each script that had none.
const fs = require("node:fs");
const v8 = require("node:v8");
const vm = require("node:vm");

// Saved bytecode marks the functions that Sparkplug, V8's baseline compiler, has compiled. Every later start would compile
// those at their first call, which a short run never wins back. So Sparkplug is off during the rehearsal. It is turned
// on again before saving, because V8 accepts bytecode only under the flags that it was saved with.
v8.setFlagsFromString("--no-sparkplug");
process.on("exit", () => v8.setFlagsFromString("--sparkplug"));

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    if (options.cachedData) return;
    process.on("exit", () => fs.writeFileSync(options.filename.replace(/cjs$/, "cache"), this.createCachedData()));
  }
};
