// `mips-run FILE`, in a bundle of its own, so that the other commands' size adds nothing to its start.
import { obey } from "./obey.js";
import { defineRun } from "./run/options.js";
import { run } from "./run/run.js";
import { readSimpleRun } from "./run/simple-run.js";
import { start } from "./start.js";

start(async (words) => {
  const simple = readSimpleRun(words);
  if (simple) process.exitCode = await run(simple.names, simple.flags);
  else await obey({ run: [defineRun, () => Promise.resolve(run)] }, words);
});
