import { unlessComplaint } from "../../../debugger/locations.js";
import { bitsOf, memoryPlace, realAt, type MemoryPlace } from "../../../runner/places/places.js";
import type { Session } from "../../../debugger/session.js";
import { hex } from "../../../isa/hex.js";
import type { Precision } from "../../../isa/operations.js";
import { Complaint } from "../../../program/complaint.js";

/** `declared` is words, except where the source has `.float` or `.double`. */
export type MemoryUnit = "declared" | "word" | "half" | "byte" | Precision;

export const UNIT_WIDTHS: Readonly<Record<MemoryUnit, number>> = {
  declared: 4,
  word: 4,
  half: 2,
  byte: 1,
  single: 4,
  double: 8,
};

export interface MemoryRequest {
  /** One of the debugger's expressions, and the bytes to add to it. */
  readonly from: string;
  readonly offset: number;
  readonly count: number;
  readonly unit: MemoryUnit;
}

export interface MemoryCell {
  readonly address: number;
  /** Its own bytes, if they are no more than a word. Undefined where there is no memory. */
  readonly value: number | undefined;
  /** What is shown for it. Among words, both halves of a double have the whole. */
  readonly place: MemoryPlace;
  readonly bits: number | bigint | undefined;
  readonly isChanged: boolean;
  readonly labels: readonly string[];
}

export type Refused = { readonly refusal: string };

export function orRefusal<T>(view: () => T): T | Refused {
  const result = unlessComplaint(view);
  return result instanceof Complaint ? { refusal: result.message } : result;
}

/** Other programs show hex without `0x`, and such digits would be read as octal. */
export function unlessBareHex(text: string): string {
  const digits = text.trim();
  if (!/^0[\da-f]{7}$/i.test(digits) || Number(digits) === 0) return text;
  throw new Complaint(`write \`0x${digits}\` for hex, or leave out the zeros in front for decimal`);
}

/** An empty expression means the start of `.data`. */
export function addressMeant(session: Session, text: string, alignment: number): number {
  const address = text.trim() === "" ? session.machine.program.layout.dataBase : session.evaluate(unlessBareHex(text));
  if (session.machine.peekWord(address & ~3) === undefined)
    throw new Complaint(`there is no memory at ${hex(address)}`);
  return address & -alignment;
}

/** `realOf` gives the real, if any, that the cell at an address is part of. */
export function cellsAt(
  { machine, changes }: Session,
  start: number,
  count: number,
  width: number,
  realOf?: (address: number) => MemoryPlace | undefined,
): MemoryCell[] {
  const read = (place: MemoryPlace): number | bigint | undefined => {
    const exists = [0, place.width - 1].every((i) => machine.peekWord((place.address + i) & ~3) !== undefined);
    return exists ? bitsOf(machine, place) : undefined;
  };
  const cells = Array.from({ length: count }, (_, i) => {
    const address = (start + i * width) | 0;
    const own = memoryPlace(address, width);
    const [place, value] = [realOf?.(address) ?? own, read(own)];
    return {
      address,
      value: typeof value === "number" ? value : undefined,
      place,
      bits: read(place),
      isChanged: changes.includes(place.address, place.width),
      labels: [] as string[],
    };
  });
  for (const { name, address, inMacro } of machine.program.labels)
    if (!inMacro) cells[Math.floor(((address - start) | 0) / width)]?.labels.push(name);
  return cells;
}

export function memoryView(session: Session, { from, offset, count, unit }: MemoryRequest): MemoryCell[] | Refused {
  const width = UNIT_WIDTHS[unit];
  const realOf = (address: number): MemoryPlace | undefined => {
    if (unit === "single" || unit === "double") return realAt(address, unit);
    return unit === "declared" ? session.map.declaredReal(address) : undefined;
  };
  // A double on the stack may start at any word.
  const start = (): number => addressMeant(session, from, Math.min(width, 4)) + (offset & -width);
  return orRefusal(() => cellsAt(session, start(), count, width, realOf));
}
