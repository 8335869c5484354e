import { splitOperands, stringIn } from "../../debugger/operands.js";
import { findBytes, WIDEST_SEARCH } from "../../debugger/search.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { plural } from "../../program/diagnostic.js";
import { addressText } from "../views/values.js";
import type { Command, Context } from "./command.js";
import { WIDTHS } from "./memory.js";

const MOST_MATCHES = 1000;
const EXAMPLE = "For example: `find board, +256, -1`.";

/** As in C, a string has its zero, and a character is one byte. */
function bytesOf(session: Session, operand: string, unit: number | undefined): number[] {
  const string = stringIn(operand);
  if (string !== undefined) return [...session.machine.encodeText(`${string}\0`)];
  const { value, real } = session.remember(operand);
  const width = unit ?? (real === "double" ? 8 : /^'(?:\\.+|.)'$/.test(operand) ? 1 : 4);
  if (real && width < 4)
    throw new Complaint("a real does not fit in /b or /h", "Use /w for a float, or /g for a double.");
  const { buffer } = real ? (width === 8 ? Float64Array : Float32Array).of(value) : BigInt64Array.of(BigInt(value));
  return [...new Uint8Array(buffer, 0, width)];
}

function find({ session, screen }: Context, text: string): void {
  const [, options = "", rest = ""] = /^((?:\/[\dbhwg]+\s*)*)(.*)$/.exec(text)!;
  const [from, to, ...values] = splitOperands(rest);
  if (from === undefined || to === undefined || values.length === 0)
    throw new Complaint("`find` needs a start, an end or +length, and a value", EXAMPLE);
  const start = session.evaluate(from);
  const size = to.startsWith("+") ? session.evaluate(to) : (session.evaluate(to) >>> 0) - (start >>> 0) + 1;
  if (!(size > 0)) throw new Complaint("the range ends before it starts", EXAMPLE);
  if (size > WIDEST_SEARCH) throw new Complaint(`at most ${WIDEST_SEARCH >> 20} MiB can be searched at once`);
  const unit = WIDTHS[/[bhwg]/.exec(options)?.[0] ?? ""];
  const most = Math.min(Number(/\d+/.exec(options)?.[0] ?? Infinity), MOST_MATCHES);
  if (most === 0) throw new Complaint("the count after / must be 1 or more");
  const pattern = values.flatMap((value) => bytesOf(session, value, unit));

  const { addresses, endedAt } = findBytes(session.machine, start, size, pattern, most);
  for (const address of addresses) screen.say(addressText(session, address));
  if (endedAt !== undefined) screen.say(["warning", `The search ended at ${hex(endedAt)}, where there is no memory.`]);
  const more = addresses.length === MOST_MATCHES ? ", and no more were looked for" : "";
  screen.say(
    addresses.length === 0 ? "It is nowhere in that range." : `Found in ${plural(addresses.length, "place")}${more}.`,
  );
  session.variables.named.set("$numfound", { value: addresses.length });
  if (addresses.length > 0) session.variables.named.set("$_", { value: addresses.at(-1)! });
}

export const FIND: Command = {
  name: "find",
  usage: "[/COUNT UNIT] START, END or +BYTES, VALUE...",
  summary: "Search memory for values",
  detail: ". `$_` is then the last address found",
  examples: ["find board, +256, -1", 'find/1 $gp, +0x10000, "yes"', "find/b buffer, +20, 'a', 'b'"],
  run: find,
};
