// Values as text, in gdb's formats.
import { disassemble } from "../../isa/disassemble.js";
import { isPlainInteger } from "../../isa/float-control.js";
import { hex, hexDigits } from "../../isa/hex.js";
import { A0, CAUSE, registerName, slotName, STATUS } from "../../isa/registers.js";
import type { Precision } from "../../isa/operations.js";
import { farTargetOf } from "../../program/program.js";
import { contains, dataRangeAt } from "../../program/layout.js";
import { CALL_RETURN, ENTRY_RETURN } from "../../runner/entry-return.js";
import { formatReal } from "../../syscalls/java-numbers.js";
import { bitsOf, valueOf, type ValuePlace } from "../../runner/places/places.js";
import { inert, type StyledLine } from "../../report/text.js";
import { argumentsOf, type Frame } from "../../debugger/frames.js";
import { stringBytesAt } from "../../debugger/search.js";
import type { Edit, Session } from "../../debugger/session.js";

const ESCAPES: Readonly<Record<number, string>> = { 0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\" };
const LONGEST_STRING = 200;

export const FORMAT_LETTERS = "xduotcafszi";
export const FORMATS_HINT =
  "The formats are x (hex), d, u, o, t (binary), c, a (address), f, s (string), z (padded hex) and i.";

/** The first routine was called by no code, so its return address has no label. */
const endsRun = (address: number): boolean => address === ENTRY_RETURN || address === CALL_RETURN;

export function addressText({ map }: Session, address: number): string {
  const name = endsRun(address) ? "end of run" : map.nameOf(address);
  return name ? `${hex(address)} <${name}>` : hex(address);
}

/** In the compact layouts every small number would pass for one, and in an executable's heap any in the millions. */
export function looksLikeAddress({ map }: Session, value: number): boolean {
  const { layout } = map.program;
  if (endsRun(value)) return true;
  if (layout.name === "Linux") return contains(layout.stack, value) || map.spanAt(value) !== undefined;
  if (layout.name !== "Default") return false;
  return dataRangeAt(layout, value) ? !contains(layout.devices, value) : map.spanAt(value) !== undefined;
}

/** Decimal, unless it looks like an address. */
export function naturalText(session: Session, value: number, real?: Precision): string {
  if (real) return formatReal(real === "single" ? Math.fround(value) : value, real);
  return looksLikeAddress(session, value) ? addressText(session, value) : String(value);
}

export function heldText(session: Session, place: ValuePlace, bits: number | bigint): string {
  if (place.kind === "register" && (place.slot === STATUS || place.slot === CAUSE)) return hex(Number(bits));
  const text = naturalText(session, valueOf(bits, place), place.real);
  return place.real === "single" && isPlainInteger(Number(bits)) ? `${text} (the integer ${Number(bits) | 0})` : text;
}

/** The arguments that a frame's routine reads, as they were passed. */
export function passedTo(session: Session, frame: Frame, textOf = naturalText): { name: string; text: string }[] {
  return argumentsOf(session.timeline, frame).map((value, i) => ({
    name: registerName(A0 + i),
    text: value === undefined ? "?" : textOf(session, value),
  }));
}

export function placeText({ map, machine }: Session, place: ValuePlace): string {
  if (place.kind === "register") return slotName(place.slot) + (place.width === 8 ? ".d" : "");
  const area = contains(machine.program.layout.stack, place.address) ? "stack" : "memory";
  return `[${map.nameOf(place.address) ?? `${area} ${hex(place.address)}`}]`;
}

export function editLines(
  session: Session,
  { target, droppedFuture, undidJump, stoppedChecks }: Edit,
  whyUnchecked = "they need the history from its start.",
): StyledLine[] {
  const lines: StyledLine[] = [];
  if (target !== "pc") {
    const held = heldText(session, target, bitsOf(session.machine, target));
    lines.push([inert(`${placeText(session, target)} = `), ["changed", inert(held)]]);
  }
  if (undidJump) lines.push([["faint", "The run is now just before the jump that failed, and will try it again."]]);
  else if (droppedFuture)
    lines.push([["faint", "From here the run takes a new course. It will get the same input again."]]);
  if (stoppedChecks) lines.push([["warning", "The checks are off until the next `run`: "], whyUnchecked]);
  return lines;
}

/** `width` is in bytes. */
export function formatted(session: Session, value: number, letter: string, width = 4): string {
  const unsigned = (value << (32 - 8 * width)) >>> (32 - 8 * width);
  switch (letter) {
    case "x":
      return `0x${unsigned.toString(16)}`;
    case "z":
      return `0x${hexDigits(unsigned, 2 * width)}`;
    case "u":
      return String(unsigned);
    case "o":
      return `0${unsigned.toString(8)}`;
    case "t":
      return unsigned.toString(2).padStart(8 * width, "0");
    case "c":
      return `${value} '${byteText(value & 0xff)}'`;
    case "a":
      return addressText(session, value);
    case "f":
      return formatReal(valueOf(value, { real: "single" }), "single");
    case "s":
      return stringAt(session, value).text;
    case "i":
      return instructionText(session, value, session.machine.pc);
    default:
      return String(value | 0);
  }
}

/** In any format but `f`, a single shows its bits, and a double its whole part. */
export function formattedAt(session: Session, place: ValuePlace, bits: number | bigint, letter: string): string {
  const value = place.real === "single" ? Number(bits) : valueOf(bits, place) | 0;
  return formatted(session, value, letter, Math.min(4, place.width));
}

export function instructionText({ map, machine }: Session, word: number, address: number): string {
  const nameOf = (target: number): string => map.nameOf(target) ?? hex(target);
  return disassemble(word, address, nameOf, farTargetOf(machine.program, word, address));
}

export function byteText(byte: number): string {
  return (
    ESCAPES[byte] ??
    (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`)
  );
}

/** `size` is the number of bytes shown, with the zero. */
export function stringAt({ machine }: Session, address: number): { text: string; size: number } {
  const bytes = stringBytesAt(machine, address, LONGEST_STRING);
  if (!bytes) return { text: `<no memory at ${hex(address)}>`, size: 1 };
  const text = machine
    .decodeText(bytes)
    .replace(/[^ !#-[\]-~\u00a0-\uffff]/g, (character) => byteText(character.charCodeAt(0)));
  const isCut = bytes.length === LONGEST_STRING;
  return { text: `"${text}"${isCut ? "…" : ""}`, size: bytes.length + Number(!isCut) };
}
