// Taking the run where the program would not: `call`, `return` and `jump`.
import { closesEarly, splitOperands, stringIn } from "../../debugger/operands.js";
import type { Edit, Session } from "../../debugger/session.js";
import type { Remembered } from "../../debugger/variables.js";
import { bodyOf } from "../../flow/routines.js";
import { F0, V0 } from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import type { Work } from "../../runner/work.js";
import { realIn } from "../../syscalls/java-numbers.js";
import { editLines, formatted, naturalText } from "../views/values.js";
import type { Command, Context } from "./command.js";
import { addressesNamed, arrive, travel } from "./running.js";

interface Call {
  readonly text: string;
  readonly entry: number;
  readonly operands: readonly string[];
}

/** gdb asks for a cast before a routine with no C source, so its users write one. */
const CALL = /^(?:\((?:int|long|unsigned|void)\)\s*)?([\w$.\u00aa-\uffff]+)\s*\((.*)\)$/;

/** Undefined unless it is all one call. After a label of data, brackets are assembly's: `table($t0)`. */
export function callIn({ map, timeline }: Session, text: string): Call | undefined {
  const [, name, inside = ""] = CALL.exec(text) ?? [];
  const label = name === undefined || closesEarly(inside) ? undefined : map.labelNamed(name, timeline.address);
  return label?.kind === "code" ? { text, entry: label.address | 0, operands: splitOperands(inside) } : undefined;
}

function showEdit({ session, screen }: Context, edit: Edit): void {
  screen.write("stdout", editLines(session, edit, "they cannot follow a `call` or a `return`."));
}

/** Nothing says what a routine returns. It is taken to be a real if its code writes `$f0` after it last writes `$v0`. */
function resultOf({ timeline: { flow } }: Session, entry: number, registers: Int32Array): Remembered {
  const writes = bodyOf(flow, entry).flatMap((address) => flow.effectsAt(address)?.writes ?? []);
  const last = writes.findLast(({ slot }) => slot === F0 || slot === V0);
  if (last?.slot !== F0) return { value: registers[V0]! };
  const precision = last.view === "double" ? "double" : "single";
  return { value: realIn(registers, F0, precision), real: precision };
}

export function* makeCall(context: Context, { text, entry, operands }: Call, letter = ""): Work<void> {
  const { session, screen } = context;
  const given = operands.map((operand) => stringIn(operand) ?? session.remember(operand));
  showEdit(context, yield* session.enter(entry, given));
  const arrival = yield* travel(context, { kind: "continue", mayStopAtOnce: true }, ({ returned }) => !!returned);
  if (arrival?.ending?.kind === "exit") return;
  if (!arrival?.returned)
    return screen.say([
      "faint",
      `The run is still inside ${text}. \`${arrival?.ending ? "reverse-step` goes back" : "continue` finishes it"}, and \`return\` gives it up.`,
    ]);
  const result = resultOf(session, entry, arrival.returned);
  session.variables.notePrinted(result);
  const shown =
    letter === "" || result.real
      ? naturalText(session, result.value, result.real)
      : formatted(session, result.value, letter);
  screen.say(`${text} = `, ["strong", shown]);
}

export const DETOURS: readonly Command[] = [
  {
    name: "call",
    usage: "ROUTINE(ARGUMENT...)",
    summary: "Call a routine from here, and show its result",
    detail: ". The registers are put back, but not the memory",
    examples: ["call printBoard()", "call play(1, $t0)", 'call play("text")'],
    run: (context, text) => {
      const { session } = context;
      const call = callIn(session, text);
      if (call) return makeCall(context, call);
      if (text === "") throw new Complaint("`call` needs a routine", "For example: `call fact(5)`.");
      if (session.map.labelNamed(text, session.timeline.address)?.kind === "code")
        throw new Complaint(
          "a call needs its brackets",
          `Write ${quote(`call ${text}()`)}, with any arguments between them.`,
        );
      return context.perform(`print ${text}`);
    },
  },
  {
    name: "return",
    usage: "[EXPRESSION]",
    summary: "Leave this routine at once, perhaps with a result",
    detail: ". The caller gets back `$sp` and its saved registers",
    examples: ["return", "return -1"],
    *run(context, text) {
      const { session } = context;
      showEdit(context, yield* session.leave(session.frame, text === "" ? undefined : session.remember(text)));
      arrive(context, session.stop({ hits: [] }));
    },
  },
  {
    name: "jump",
    usage: "LOCATION",
    summary: "Go on running from another place",
    detail: ". `set $pc` goes there without running",
    examples: ["jump 40", "jump +1", "jump done"],
    *run(context, text) {
      const { session, screen } = context;
      if (session.history.runner.ending?.kind === "exit")
        throw new Complaint("the program has ended", "`reverse-step` goes back, and from there it can jump.");
      const [address, other] = addressesNamed(context, "jump", text);
      if (other !== undefined)
        throw new Complaint(
          "that line's code is in several places",
          "Name one by its address, as in `jump *0x00400020`.",
        );
      screen.write("stdout", editLines(session, yield* session.set("pc", address!)));
      yield* travel(context, { kind: "continue", mayStopAtOnce: true });
    },
  },
];
