// Compares what a trial did with what was expected. Each function throws a `Failure` at the first difference.
import { hex } from "../isa/hex.js";
import { F0, looseRegisterSlot, registerName, V0 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { quote } from "../program/diagnostic.js";
import { realDigits, valueText } from "../report/call-text.js";
import { comparable, firstDifference, formatDifference } from "../report/difference.js";
import { NO_COLOUR } from "../report/text.js";
import { addressOfData, orderOf, type Call } from "../runner/call.js";
import { plainPath, type MemoryFiles } from "../runner/memory-files.js";
import {
  isData,
  isFlat,
  isReal,
  passingOf,
  type Data,
  type FlatData,
  type Item,
  type Value,
} from "../runner/values.js";
import { decode } from "./attempt.js";
import type { Evidence } from "./blame/evidence.js";
import { Failure } from "./failure.js";
import { wordsFrom, type Reader } from "./reading.js";
import { ArrayPlace } from "./shapes.js";
import type { Case, Expected, Given, Grid, Place } from "./suite.js";
import { requireSize, requirePlace } from "./validation.js";
import { mismatchOf, realsAlikeFor, type RealsAlike } from "./values-alike.js";
import { indexText, itemsOf, itemText, shortened, showData } from "./views.js";

export function wordsAt(machine: Machine, place: Place, count: number): number[] {
  const text = Number.isInteger(place) ? String(Number(place) >>> 0) : place;
  requirePlace(text, "words");
  requireSize(count, "words");
  return wordsFrom(machine, addressOfData(machine.program, String(text)), count);
}

/** The register in which an argument is passed, unless it goes on the stack. */
export function registerOf(call: Call, index: number): string | undefined {
  const order = orderOf(call);
  const place = passingOf(order.map((each) => call.args[each]!))[order.indexOf(index)];
  return place && "slot" in place ? registerName(place.slot) : undefined;
}

export function argumentName({ names }: Case, index: number, call: Call): string {
  return names?.[index] ?? registerOf(call, index) ?? `argument ${index + 1}`;
}

/** As a register or a word holds it. */
export function describe(item: Item, isPointedTo = true): string {
  if (isReal(item)) return realDigits(item);
  const text = shortened(valueText(item));
  return isData(item) && isPointedTo ? `a pointer to ${text}` : text;
}

/** For standard output, `since` is the step from which the text was printed. */
export function compareText(what: string, expected: string, actual: string, { trim }: Case, since?: number): void {
  const [wanted, found] = [comparable(expected, trim), comparable(actual, trim)];
  if (wanted === found) return;
  const summary =
    found === "" ? `gives no ${what}` : `gives the wrong ${what}, from line ${firstDifference(wanted, found)}`;
  const output = since === undefined ? undefined : { since, expected, printed: actual, trim };
  throw new Failure("wrong", summary, () => formatDifference(wanted, found, NO_COLOUR), { output });
}

/** Data in memory that is to be compared. */
interface Compared {
  readonly name: string;
  readonly address: number;
  /** For an argument: its index, and what it held before the call. */
  readonly argument?: number;
  readonly given?: Value | undefined;
  /** The step at which the turn began. */
  readonly since?: number;
}

/** For words and bytes, the failure has what is needed to name the store that spoiled them. */
export function compareData(data: Compared, expected: FlatData, actual: FlatData, { grid }: Case): void {
  const { name, address, argument: shows, since = 0 } = data;
  const details = (): string => showStates(data, expected, actual, grid);
  if (typeof expected === "string" || typeof actual === "string") {
    if (expected === actual) return;
    const summary = `leaves ${describe(actual, false)} in ${name}, where ${describe(expected, false)} belongs`;
    throw new Failure("wrong", summary, details, { shows });
  }
  const [wanted, found, width] = [itemsOf(expected), itemsOf(actual), "bytes" in expected ? 1 : 4];
  // Bytes have no sign here.
  const cut = (item: number): number => (width === 1 ? item & 0xff : item | 0);
  const index = wanted.findIndex((item, i) => cut(item) !== cut(found[i]!));
  if (index < 0) return;
  const summary = `leaves ${itemText(actual, index, expected)} in ${name}${indexText(index, expected, grid)}, where ${itemText(expected, index, actual)} belongs`;
  const columns = grid && width === 4 && wanted.length % grid.columns === 0 ? grid.columns : undefined;
  const place = new ArrayPlace(address | 0, width, wanted.length, columns);
  const evidence: Evidence = { kind: "data", name, place, since, expected: wanted.map(cut), found: found.map(cut) };
  throw new Failure("wrong", summary, details, { shows, evidence });
}

function showStates({ name, given }: Compared, expected: Data, found: Data, grid?: Grid): string {
  const before = given === undefined ? [] : [[`${name} before`, given] as const];
  return showData([...before, ["expected", expected], ["found", found]], grid);
}

/** Of the values that one run left. */
export class Comparison {
  private readonly realsAlike: RealsAlike;

  constructor(
    private readonly reader: Reader,
    private readonly each: Case,
    given: Given,
  ) {
    this.realsAlike = realsAlikeFor(given, each.tolerance);
  }

  ofResult(expected: Value): void {
    const found = this.reader.registerAs(isReal(expected) ? F0 : V0, expected);
    if (!mismatchOf(expected, found, this.realsAlike)) return;
    const isWild = isData(expected) && !isData(found) && found !== 0;
    const remark = isReal(found) ? " in $f0" : isWild ? ", which is not the address of such data" : "";
    throw new Failure("wrong", `returns ${describe(found)}${remark}, and should return ${describe(expected)}`);
  }

  ofRegister(name: string, expected: Value): void {
    const found = this.reader.registerAs(looseRegisterSlot(name)!, expected);
    if (mismatchOf(expected, found, this.realsAlike))
      throw new Failure("wrong", `leaves ${describe(found)} in ${name}, where ${describe(expected)} belongs`);
  }

  ofMemory(place: string, expected: Data): void {
    const address = addressOfData(this.reader.machine.program, place);
    this.ofData({ name: /^\d/.test(place) ? hex(address) : place, address }, expected);
  }

  ofArgument(call: Call, index: number, expected: Data): void {
    const [name, address] = [argumentName(this.each, index, call), this.reader.call!.blocks[index]!.start];
    this.ofData({ name, address, argument: index, given: call.args[index] }, expected);
  }

  private ofData(data: Compared, expected: Data): void {
    const found = this.reader.dataAt(data.address, expected);
    if (isFlat(expected) && isFlat(found)) return compareData(data, expected, found, this.each);
    const mismatch = mismatchOf(expected, found, this.realsAlike);
    if (!mismatch) return;
    const [wanted, left] = [mismatch.expected, mismatch.found].map((item) => describe(item, mismatch.isPointedTo));
    const summary = `leaves ${left} in ${data.name}${mismatch.path}, where ${wanted} belongs`;
    throw new Failure("wrong", summary, () => showStates(data, expected, found), { shows: data.argument });
  }
}

export function compareFiles(expected: Expected, files: MemoryFiles, each: Case): void {
  for (const [path, wanted] of Object.entries(expected.files ?? {})) {
    const found = files.contentOf(plainPath(path));
    if (found === undefined) throw new Failure("wrong", `does not write the file ${quote(path)}`);
    compareText(`text in ${quote(path)}`, wanted, decode(found), each);
  }
}
