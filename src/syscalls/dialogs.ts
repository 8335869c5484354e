// MARS's dialog windows, as prompts: the message is printed, and the answer is a line of input.
import type { Precision } from "../isa/operations.js";
import { A0, A1, A2, F0, F12 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { endOfInput } from "../machine/trap.js";
import { decodeLine, readDecoded, readString, storeLine } from "./buffers.js";
import { printString } from "./console.js";
import { formatReal, parseInteger, parseReal, putReal, realIn } from "./java-numbers.js";
import { stringIn, stringOut, type Dialog, type Service, type System } from "./service.js";

const STATUS = { ok: 0, unreadable: -1, cancelled: -2, empty: -3, cutShort: -4 };
const CHOICE = { yes: 0, no: 1, cancel: 2 };
const MESSAGE_KINDS: Readonly<Record<number, string>> = { 0: "Error: ", 2: "Warning: " };
const MESSAGE_TITLES = ["Error", "Information", "Warning", "Question"];

const ESCAPE = 0x1b;

/** Escape alone is the Cancel button. So is the end of input, but only once: a program that asks again would never stop. */
function ask(system: System, choices = ""): Uint8Array | undefined {
  const { machine } = system;
  if (!system.dialogIsOpen) {
    const message = readString(machine, machine.registers[A0]!);
    for (const byte of message) machine.output.printByte(byte);
    machine.output.printAscii(`${(message.at(-1) ?? 0) > " ".charCodeAt(0) ? " " : ""}${choices}`);
    system.dialogIsOpen = true;
  }
  const line = machine.input.readLine();
  system.dialogIsOpen = false;
  if (line) return line.length === 1 && line[0] === ESCAPE ? undefined : line;
  if (system.dialogWasCancelled) throw endOfInput("an answer to a dialog");
  system.dialogWasCancelled = true;
  return undefined;
}

function confirm(system: System): number {
  for (;;) {
    const line = ask(system, "[y]es, [n]o or [c]ancel? ");
    const answer = line ? decodeLine(line).trim().toLowerCase() : "cancel";
    const choice = Object.entries(CHOICE).find(([word]) => answer === word || answer === word[0]);
    if (choice) return choice[1];
  }
}

/** Leaves the status in $a1. */
function askNumber(system: System, parse: (text: string) => number | undefined): number {
  const line = ask(system);
  const text = line && decodeLine(line).trim();
  const value = text ? parse(text) : undefined;
  const status = !line ? "cancelled" : !text ? "empty" : value === undefined ? "unreadable" : "ok";
  system.machine.registers[A1] = STATUS[status];
  return value ?? 0;
}

function askReal(system: System, precision: Precision): void {
  const value = askNumber(system, (text) => parseReal(text, precision));
  putReal(system.machine.registers, F0, precision, value);
}

function askString(system: System, address: number, size: number): number {
  const line = ask(system);
  if (!line) return STATUS.cancelled;
  if (line.length === 0) return STATUS.empty;
  storeLine(system.machine, line, address, size);
  return system.machine.encodeText(decodeLine(line)).length > size - 1 ? STATUS.cutShort : STATUS.ok;
}

/** Shows the message in $a0 between the other two, each of them text or a string's address. */
function tell(system: System, after: string | number, before = ""): void {
  const { machine } = system;
  if (!system.dialogIsOpen) {
    for (const part of [before, machine.registers[A0]!, after, "\n"]) {
      if (typeof part === "string") machine.output.printAscii(part);
      else printString(machine, part);
    }
  }
  system.dialogIsOpen = system.dialogsWait;
  if (system.dialogIsOpen) machine.input.readLine();
  system.dialogIsOpen = false;
}

function shown(machine: Machine, kind: Dialog["kind"], title: string, after: string | number = ""): Dialog {
  const textOf = (part: string | number): string => (typeof part === "string" ? part : readDecoded(machine, part));
  return { kind, title, message: textOf(machine.registers[A0]!) + textOf(after) };
}

const asking = (machine: Machine): Dialog => shown(machine, "input", "Input");

/** A message, and after it some text or the string at an address. */
function telling(after: (registers: Int32Array) => string | number): Pick<Service, "dialog" | "run"> {
  return {
    dialog: (machine) => shown(machine, "message", "Information", after(machine.registers)),
    run: (system, registers) => tell(system, after(registers)),
  };
}

// prettier-ignore
export const DIALOG_SERVICES: readonly Service[] = [
  { number: 50, name: "confirm_dialog", takes: "$a0 = message", does: "$a0 = 0 for yes, 1 for no, 2 for cancel",
    uses: [A0], buffers: [stringIn(A0)], dialog: (machine) => shown(machine, "confirm", "Question"),
    gives: [A0], run: (system, r) => { r[A0] = confirm(system); } },
  { number: 51, name: "input_dialog_int", takes: "$a0 = message",
    does: "$a0 = the integer; $a1 = 0, or -1 if unreadable, -2 if cancelled, -3 if empty",
    uses: [A0], buffers: [stringIn(A0)], dialog: asking,
    gives: [A0, A1], yields: "integer", run: (system, r) => { r[A0] = askNumber(system, parseInteger); } },
  { number: 52, name: "input_dialog_float", takes: "$a0 = message", does: "$f0 = the single; $a1 as for 51",
    uses: [A0], buffers: [stringIn(A0)], dialog: asking,
    gives: [F0, A1], yields: "single", run: (system) => askReal(system, "single") },
  { number: 53, name: "input_dialog_double", takes: "$a0 = message", does: "$f0 = the double; $a1 as for 51",
    uses: [A0], buffers: [stringIn(A0)], dialog: asking,
    gives: [F0, F0 + 1, A1], yields: "double", run: (system) => askReal(system, "double") },
  { number: 54, name: "input_dialog_string", takes: "$a0 = message, $a1 = buffer, $a2 = its size",
    does: "Stores a line as 8 does; $a1 = 0, or -2 if cancelled, -3 if empty, -4 if cut short",
    uses: [A0, A1, A2], wants: { [A2]: "room" }, buffers: [stringIn(A0), stringOut(A1)], dialog: asking,
    gives: [A1], run: (system, r) => { r[A1] = askString(system, r[A1]!, r[A2]!); } },
  { number: 55, name: "message_dialog", takes: "$a0 = message, $a1 = 0 for an error, 2 for a warning", does: "Prints it on a line",
    uses: [A0], buffers: [stringIn(A0)],
    dialog: (machine) => shown(machine, "message", MESSAGE_TITLES[machine.registers[A1]!] ?? "Message"),
    run: (system, r) => tell(system, "", MESSAGE_KINDS[r[A1]!]) },
  { number: 56, name: "message_dialog_int", takes: "$a0 = message, $a1 = integer", does: "Prints both on a line",
    uses: [A0, A1], wants: { [A1]: "integer" }, buffers: [stringIn(A0)],
    ...telling((r) => String(r[A1])) },
  { number: 57, name: "message_dialog_float", takes: "$a0 = message, $f12", does: "Prints both on a line",
    uses: [A0, F12], wants: { [F12]: "single" }, buffers: [stringIn(A0)],
    ...telling((r) => formatReal(realIn(r, F12, "single"), "single")) },
  { number: 58, name: "message_dialog_double", takes: "$a0 = message, $f12", does: "Prints both on a line",
    uses: [A0, F12, F12 + 1], wants: { [F12]: "double" }, buffers: [stringIn(A0)],
    ...telling((r) => formatReal(realIn(r, F12, "double"), "double")) },
  { number: 59, name: "message_dialog_string", takes: "$a0 = message, $a1 = another", does: "Prints both on a line",
    uses: [A0, A1], buffers: [stringIn(A0), stringIn(A1)],
    ...telling((r) => r[A1]!) },
];
