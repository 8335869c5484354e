// `set`: a register, memory, a variable of the person's own, or the next run's arguments.
import { assign } from "../../debugger/assignment.js";
import { registerNamed } from "../../debugger/expression.js";
import type { Session } from "../../debugger/session.js";
import { mayBeVariable } from "../../debugger/variables.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { castExpression } from "../../runner/places/places.js";
import type { Work } from "../../runner/work.js";
import { editLines, naturalText } from "../views/values.js";
import { isTypedByHand, type Command, type Context } from "./command.js";
import { lackingSetting } from "./lacking.js";
import { setArguments } from "./launch.js";
import { arrive } from "./running.js";

interface Written {
  readonly target: string;
  /** The `+` of `+=`. */
  readonly operator: string | undefined;
  readonly source: string;
}

/** `i++` is read as `i += 1`. */
function splitAssignment(typed: string): Written | undefined {
  const text = typed.replace(/^var(?:iable)?\s+(?!=)/, "").replace(/^([^=]+)([+-])\2$/, "$1$2=1");
  const [, target, operator, source = ""] = /^(.*?[^<>=!])\s*?([-+*/%&|^]|<<|>>)?=(?!=)(.*)$/.exec(text) ?? [];
  return target === undefined ? undefined : { target: target.trim(), operator, source };
}

function newValue({ target, operator, source }: Written, oldValue = target): string {
  return operator ? `(${oldValue}) ${operator} (${source})` : source;
}

function isVariable({ map, timeline }: Session, name: string): boolean {
  if (!mayBeVariable(name) || registerNamed(name)) return false;
  return !map.labelNamed(name, timeline.address) && !map.program.constants.has(name);
}

function setVariable(context: Context, name: string, source: string): void {
  const { session, screen } = context;
  const [{ named }, value] = [session.variables, session.remember(source)];
  const note = named.has(name) ? "" : " (a variable of the debugger's, not a register)";
  named.set(name, value);
  // A script's counter would fill the screen.
  if (isTypedByHand(context))
    screen.say(`${name} = `, ["changed", naturalText(session, value.value, value.real)], ["faint", note]);
}

function* setPlace({ session, screen }: Context, written: Written): Work<void> {
  const named = session.placeNamed(written.target);
  // In an expression a label is its address, but `count += 1` adds to what it holds.
  const held = named.kind === "memory" ? castExpression(named, hex(named.address)) : undefined;
  screen.write("stdout", editLines(session, yield* assign(session, written.target, newValue(written, held))));
}

function* set(context: Context, text: string): Work<void> {
  const { session, screen } = context;
  const written = splitAssignment(text);
  // A program may have a label `args`.
  const isLabel = written && session.map.labelNamed("args", session.timeline.address) && /^args\s*[=[(+-]/.test(text);
  if (/^args(?:\s|<|$)/.test(text) && !isLabel) return setArguments(context, text.slice("args".length));
  // Many a script for gdb begins so, and here both are always off.
  if (/^(?:pagination|confirm) off$/.test(text)) return;
  if (!written)
    throw (
      lackingSetting(text.split(" ")[0]!) ??
      new Complaint("`set` needs a place, an = and a value", "For example: `set $t0 = 5`.")
    );
  if (isVariable(session, written.target)) return setVariable(context, written.target, newValue(written));
  if (written.target.toLowerCase() !== "$pc") return yield* setPlace(context, written);
  screen.write("stdout", editLines(session, yield* session.set("pc", session.evaluate(newValue(written)))));
  arrive(context, session.stop({ hits: [] }));
}

export const SET: Command = {
  name: "set",
  usage: "PLACE = EXPRESSION",
  summary: "Change a register or memory",
  detail: ", or a variable of your own. `set args` gives the next run its arguments",
  examples: [
    "set $t0 = 5",
    "set board[9] = -1",
    "set *(char *)$a0 = 'x'",
    "set $pc = loop",
    "set $i = 0",
    "set args 3 < moves.txt",
  ],
  run: set,
};
