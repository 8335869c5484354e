import { closest, didYouMean } from "../../assembler/suggest.js";
import { describeMode, registerValue } from "../../isa/float-control.js";
import { hex } from "../../isa/hex.js";
import {
  BAD_ADDRESS,
  CAUSE,
  COMPARE,
  COUNT,
  EPC,
  FCSR,
  FLAG,
  FLOAT,
  HI,
  LO,
  slotName,
  STATUS,
} from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { range } from "../../program/counting.js";
import { listOf, quote } from "../../program/diagnostic.js";
import { formatReal, realIn } from "../../syscalls/java-numbers.js";
import type { Piece } from "../../report/text.js";
import { addressText, looksLikeAddress } from "../views/values.js";
import type { Command, Context } from "./command.js";
import { VIEWS } from "./models.js";
import { lackingSubject } from "./lacking.js";
import { backtrace, chooseFrame } from "./stack.js";
import { SYMBOL_SUBJECTS } from "./symbols.js";
import { showBreakpoints } from "./stopping.js";

const GROUPS: ReadonlyMap<string, readonly number[]> = new Map([
  ["general", [...range(0, 32), HI, LO]],
  ["float", [...range(FLOAT, 32), ...range(FLAG, 8), FCSR]],
  ["cp0", [BAD_ADDRESS, COUNT, COMPARE, STATUS, CAUSE, EPC]],
]);

function registerCell({ session }: Context, slot: number, nameWidth: number): Piece {
  const { registers } = session.machine;
  const [word, isChanged] = [registerValue(registers, slot), session.changes.includesRegister(slot)];
  const isFloat = slot >= FLOAT && slot < FLOAT + 32;
  const double = isFloat && slot % 2 === 0 ? `, double ${formatReal(realIn(registers, slot, "double"), "double")}` : "";
  const name = session.map.nameOf(word) ?? "";
  const asInteger =
    slot === FCSR ? `mode: ${describeMode(word)}` : looksLikeAddress(session, word) ? name && `<${name}>` : word;
  const meaning = isFloat ? formatReal(realIn(registers, slot, "single"), "single") + double : asInteger;
  const cell = `${slotName(slot).padEnd(nameWidth)} ${hex(word)}${isChanged ? "*" : " "} ${meaning}`;
  const text = `${cell}  `.padEnd(isFloat ? 48 : 40);
  return isChanged ? ["changed", text] : text;
}

function showRegisters(context: Context, words: readonly string[]): void {
  const { session, screen } = context;
  const slotsOf = (word: string): readonly number[] => {
    const group = word === "all" ? [...GROUPS.values()].flat() : GROUPS.get(word);
    const place = group ? undefined : session.parse(word.replace(/^\$?/, "$")).place?.(session.machine);
    return group ?? (place?.kind === "register" ? [place.slot] : []);
  };
  const chosen = (words.length > 0 ? words : ["general"]).map(slotsOf);
  for (const slots of chosen) {
    const nameWidth = Math.max(5, ...slots.map((slot) => slotName(slot).length));
    // Two to a row. A double's two halves stay side by side.
    for (let i = 0; i < slots.length; i += 2)
      screen.say(...slots.slice(i, i + 2).map((slot) => registerCell(context, slot, nameWidth)));
  }
  if (words.length === 0 || words.some((word) => /^(?:\$?pc|all|general)$/.test(word)))
    screen.say(`$pc   ${addressText(session, session.machine.pc)}`);
}

function showDisplays({ displays, screen }: Context): void {
  if (displays.size === 0) screen.say("There are no displays.");
  for (const [number, { text }] of displays) screen.say(`${number}: ${text}`);
}

/** A start means the first subject that has it, so new ones go last. */
const SUBJECTS = new Map<string, Command["run"]>([
  ["registers", (context, text) => showRegisters(context, text.match(/\S+/g) ?? [])],
  ["all-registers", (context) => showRegisters(context, ["all"])],
  ["float", (context) => showRegisters(context, ["float"])],
  ["cp0", (context) => showRegisters(context, ["cp0"])],
  ["breakpoints", showBreakpoints],
  ["watchpoints", showBreakpoints],
  ["frame", chooseFrame],
  ["display", showDisplays],
  ...VIEWS.map((view): [string, Command["run"]] => [view.name, (context, text) => view.run(context, text)]),
  ["stack", backtrace],
  ...Object.entries(SYMBOL_SUBJECTS),
]);

export const INFO: Command = {
  name: "info",
  aliases: ["i"],
  usage: "SUBJECT",
  summary: "Show the registers (also `float` and `cp0`), the breakpoints or the displays",
  detail:
    "; a `line`'s addresses, the `symbol` at an address or the `address` of one; or all `functions` or `variables`",
  examples: [
    "info registers",
    "i r t0 sp",
    "info registers float",
    "info cp0",
    "info breakpoints",
    "info line 12",
    "info symbol $ra",
    "info functions",
  ],
  words: [...SUBJECTS.keys()],
  run: (context, text) => {
    const [word = "", ...rest] = text.split(/\s+/);
    const name = word === "" ? undefined : [...SUBJECTS.keys()].find((each) => each.startsWith(word));
    if (word === "f") context.screen.say(["faint", "Here `info f` is `info float`. For the frame, type `info fr`."]);
    if (name) return SUBJECTS.get(name)!(context, rest.join(" "));
    const lacking = lackingSubject(word);
    if (lacking) throw lacking;
    const hint = didYouMean(closest(word, SUBJECTS.keys())) ?? `It takes ${listOf([...SUBJECTS.keys()], "or")}.`;
    throw new Complaint(word === "" ? "`info` needs a subject" : `\`info\` knows nothing of ${quote(word)}`, hint);
  },
};
