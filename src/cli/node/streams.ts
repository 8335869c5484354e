// Standard output and standard error. Node sets each up on first use, which takes time, so neither is touched early.
import type { StreamName } from "../../machine/output.js";
import { NO_COLOUR, type Palette } from "../../report/text.js";
import { STATUS } from "../status.js";
import { reasonOf } from "./disk.js";

/** Resolves when the data has gone, so that a slow reader holds the program back. */
export function write(name: StreamName, data: string | Uint8Array): Promise<void> {
  const stream = process[name];
  if (stream.listenerCount("error") === 0) stream.on("error", giveUp);
  return new Promise((resolve) => stream.write(data, () => resolve()));
}

/** Whether a message would land in the middle of a line that the program has begun. */
export function sharesTerminal(): boolean {
  return process.stdout.isTTY && process.stderr.isTTY;
}

/** A reader that has seen enough, such as `head`, is no error. */
function giveUp(error: NodeJS.ErrnoException): void {
  if (error.code === "EPIPE" || error.code === "ECONNRESET") process.exit(STATUS.success);
  process.stderr.write(`mips-run: error: cannot write the output: ${reasonOf(error)}\n`);
  process.exit(STATUS.usage);
}

export async function paletteFor(name: StreamName): Promise<Palette> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isForced = FORCE_COLOR !== undefined && FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  const isNatural = FORCE_COLOR === undefined && !NO_COLOR && TERM !== "dumb" && process[name].isTTY;
  if (!isForced && !isNatural) return NO_COLOUR;
  const { Chalk } = await import("chalk");
  const { bold, cyan, dim } = new Chalk({ level: 1 });
  return { error: bold.red, warning: bold.yellow, hint: cyan, strong: bold, faint: dim, changed: bold.green };
}
