// The commands that an editor starts, in a bundle of their own, so that their libraries slow no other command.
import { defineDap } from "./dap/options.js";
import { defineLsp } from "./lsp/options.js";
import { obey, type Commands } from "./obey.js";
import { start } from "./start.js";

const COMMANDS: Commands = {
  lsp: [defineLsp, async () => (await import("./lsp/lsp.js")).lsp],
  dap: [defineDap, async () => (await import("./dap/dap.js")).dap],
};

start((words) => obey(COMMANDS, words));
