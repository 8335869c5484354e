// What each pane of `layout` holds. Each is given its size, and chooses what matters most.
import { ownAddress } from "../../debugger/frames.js";
import { lineOf } from "../../debugger/breakpoints.js";
import { unlessComplaint } from "../../debugger/locations.js";
import type { Session } from "../../debugger/session.js";
import { hex, hexDigits } from "../../isa/hex.js";
import { FLOAT, FP, GP, HI, LO, RA, slotName, SP } from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { range } from "../../program/counting.js";
import { grouped } from "../../program/diagnostic.js";
import { inert, widthOf, type Piece, type StyledLine } from "../../report/text.js";
import { formatReal, realIn } from "../../syscalls/java-numbers.js";
import { lineCount } from "./code.js";
import { instructionText, looksLikeAddress } from "./values.js";

export interface Contents {
  readonly title: string;
  readonly lines: readonly StyledLine[];
}

export type TextPane = (columns: number, rows: number) => Contents;

const REGISTER_COLUMNS = 16;
const OUTPUT_BYTES = 16 << 10;
const WIDEST_LINE = 400;
// oxlint-disable-next-line no-control-regex -- a program's own codes must not reach the terminal from inside a pane
const [CLEARING, CODES] = [/\x1b\[2J|\x1bc/, /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\r\x07]/g];

function marked(isNext: boolean, hasBreakpoint: boolean, margin: string, text: string): StyledLine {
  const shown = inert(text.slice(0, WIDEST_LINE));
  return [
    ["error", hasBreakpoint ? "b" : " "],
    ["hint", isNext ? "=>" : "  "],
    ["faint", margin],
    isNext ? ["strong", shown] : shown,
  ];
}

/** A tab goes to the next multiple of four, so that the operands stay in their columns. */
function withoutTabs(text: string): string {
  return text.split("\t").reduce((line, part) => line + " ".repeat(4 - (line.length % 4)) + part);
}

function progressOf({ machine, history }: Session): string {
  const { ending } = history.runner;
  return `step ${grouped(machine.steps)}${ending ? (ending.kind === "exit" ? ", ended" : ", failed") : ""}`;
}

export function sourcePane(session: Session, columns: number, rows: number): Contents {
  const { map, timeline, frame, breakpoints, history } = session;
  const hasEnded = history.runner.ending?.kind === "exit";
  const here = map.lineAt(ownAddress(timeline, frame));
  if (!here || here.file.isMissing) return instructionsPane(session, columns, rows);
  const { file } = here;
  const count = lineCount(file);
  const first = Math.max(1, Math.min(here.line - (rows >> 1), count - rows + 1));
  const stops = breakpoints.all.map(({ trigger, isEnabled }) => (isEnabled ? lineOf(trigger) : undefined));
  const lines = range(first, Math.min(rows, count)).map((line) =>
    marked(
      line === here.line && !hasEnded,
      stops.some((stop) => stop?.file === file && stop.line === line),
      `${String(line).padStart(String(count).length)} `,
      withoutTabs(file.lineText(line).slice(0, WIDEST_LINE)),
    ),
  );
  return { title: `${file.path.replace(/.*[\\/]/, "")}:${here.line}, ${progressOf(session)}`, lines };
}

export function instructionsPane(session: Session, _columns: number, rows: number): Contents {
  const { machine, map, timeline, breakpoints, history } = session;
  const hasEnded = history.runner.ending?.kind === "exit";
  const here = timeline.address;
  const stops = breakpoints.all.flatMap(({ trigger, isEnabled }) =>
    isEnabled && trigger.kind === "breakpoint" ? trigger.addresses : [],
  );
  const near = range(-(rows >> 1), 2 * rows).map((i) => (here + 4 * i) | 0);
  const lines = near
    .filter((address) => machine.code.fetch(address))
    .slice(0, rows)
    .map((address) =>
      marked(
        address === here && !hasEnded,
        stops.includes(address),
        `${hexDigits(address)} `,
        instructionText(session, machine.peekWord(address) ?? 0, address),
      ),
    );
  return { title: `${map.nameOf(here) ?? hex(here)}, ${progressOf(session)}`, lines };
}

/** Compiled C has no layout in which an address can be told from a number, but these registers always hold one. */
function isAddress(session: Session, slot: number, word: number): boolean {
  return (
    looksLikeAddress(session, word) ||
    (word !== 0 && (slot === SP || slot === GP || slot === RA || (slot === FP && !!session.map.stops)))
  );
}

/** It may take fewer rows. Where there is no room for all, those that changed come first, and those that are 0 last. */
export function registersPane(session: Session, columns: number, rows: number): Contents {
  const { machine, changes } = session;
  const { registers } = machine;
  const cell = (name: string, value: string, isChanged: boolean): Piece => {
    const text = `${name} ${value}${isChanged ? "*" : ""}`.padEnd(REGISTER_COLUMNS);
    return isChanged ? ["changed", text] : value === "0" ? ["faint", text] : text;
  };
  const valueIn = (slot: number): string => {
    const word = registers[slot]!;
    if (slot < FLOAT || slot >= HI) return isAddress(session, slot, word) ? hex(word) : String(word);
    const precision = changes.isUsedAsDouble(slot) ? "double" : "single";
    const value = realIn(registers, slot, precision);
    const text = formatReal(value, precision);
    return text.length > 9 ? `~${value.toPrecision(3)}` : text;
  };
  const halvesOf = (slot: number): number[] =>
    slot >= FLOAT && changes.isUsedAsDouble(slot) ? [slot, slot + 1] : [slot];
  const isChanged = (slot: number): boolean => halvesOf(slot).some((half) => changes.includesRegister(half));
  const isSet = (slot: number): boolean => halvesOf(slot).some((half) => registers[half] !== 0);
  const reals = range(FLOAT, 32).filter(
    (slot) => !changes.isUsedAsDouble(slot - 1) && (isSet(slot) || isChanged(slot)),
  );
  const all = [...range(1, 31), HI, LO, ...reals];
  const across = Math.max(1, Math.floor(columns / REGISTER_COLUMNS));
  const rank = (slot: number): number => (isChanged(slot) ? 0 : isSet(slot) ? 1 : 2);
  const hasPc = rows > 1;
  const chosen = all.toSorted((a, b) => rank(a) - rank(b)).slice(0, across * rows - Number(hasPc));
  const cells = all
    .filter((slot) => chosen.includes(slot))
    .map((slot) => cell(slotName(slot), valueIn(slot), isChanged(slot)));
  if (hasPc) cells.push(cell("$pc", hex(machine.pc), false));
  const down = Math.ceil(cells.length / across);
  return {
    title: chosen.length < all.length ? `Registers (${all.length - chosen.length} do not fit)` : "Registers",
    lines: range(0, down).map((row) => cells.filter((_, i) => i % down === row)),
  };
}

/** Unless it is given an expression, it goes to each word that changes, and stays there until the next. */
export class MemoryPane {
  expression: string | undefined;
  private address: number | undefined;

  contents(session: Session, columns: number, rows: number): Contents {
    const { machine, changes, map } = session;
    const across = [8, 4, 2].find((count) => 9 + 10 * count <= columns) ?? 1;
    const start = unlessComplaint(() => this.startFor(session, 4 * across, rows));
    if (start instanceof Complaint) return { title: `Memory at ${this.expression}`, lines: [[inert(start.message)]] };
    const wordAt = (address: number): Piece => {
      const word = machine.peekWord(address);
      if (word === undefined) return ["faint", " -------- "];
      return changes.includes(address, 4) ? ["changed", ` ${hexDigits(word)}*`] : ` ${hexDigits(word)} `;
    };
    const lines = range(0, rows).map((row): StyledLine => {
      const first = (start + 4 * across * row) | 0;
      return [["faint", `${hexDigits(first)}:`], ...range(0, across).map((i) => wordAt((first + 4 * i) | 0))];
    });
    return { title: `Memory at ${this.expression ?? map.nameOf(start) ?? hex(start)}, in hex`, lines };
  }

  private startFor(session: Session, rowBytes: number, rows: number): number {
    if (this.expression !== undefined) return session.evaluate(this.expression) & ~3;
    const { machine, changes, map } = session;
    // In C, the first data is the library's.
    const first = map.stops ? undefined : machine.program.labels.find(({ kind }) => kind === "data");
    this.address ??= (first?.address ?? machine.registers[SP]!) & ~3;
    const [change] = changes.words();
    if (change && (change.place.address - this.address) >>> 0 >= rowBytes * rows)
      this.address = change.place.address & -rowBytes;
    return this.address;
  }
}

/** A line, broken where it would pass the edge. */
export function rowsOf(line: string, columns: number): string[] {
  const rows = [""];
  let used = 0;
  for (const character of line) {
    used += widthOf(character);
    if (used > columns) [rows[rows.length], used] = ["", widthOf(character)];
    rows[rows.length - 1] += character;
  }
  return rows;
}

/** The end of what the program has printed by this step, so it shrinks going backwards. */
export function outputPane({ history, machine }: Session, columns: number, rows: number): Contents {
  const { transcript, reading } = history;
  const chunks = transcript?.after(transcript.length - OUTPUT_BYTES) ?? [];
  const text = new TextDecoder().decode(Uint8Array.from(chunks.flatMap(({ bytes }) => [...bytes])));
  const lines = text.split(CLEARING).at(-1)!.replace(CODES, "").replace(/\n$/, "").split("\n").slice(-rows);
  const wrapped = lines.flatMap((line) => rowsOf(inert(withoutTabs(line)), columns));
  const isWaiting = reading !== undefined && reading !== "poll" && machine.steps === history.frontier;
  return {
    title: isWaiting ? "Output: type its input below" : "Output",
    lines: wrapped.slice(-rows).map((line) => [line]),
  };
}
