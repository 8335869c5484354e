// What the solution left, as values that another program can be held to. Its addresses are its own affair, so a pointer
// to its heap or its labels becomes the data there, in the form in which it was stored.
import { labelNamed } from "../program/program.js";
import {
  isBytes,
  isFlat,
  isPointer,
  realOf,
  sizeOf,
  type Data,
  type Item,
  type Real,
  type Value,
} from "../runner/values.js";
import type { Footprints, Stored } from "./footprints.js";
import { bytesAt, type Reader } from "./reading.js";

/** A pointer to no bytes: any address of data will do. */
const ANY_DATA: Data = { bytes: [] };

export class SolutionValues {
  private readonly stores: ReadonlyMap<number, Stored>;
  /** The size of each piece of data that is the solution's own, by address. */
  private readonly own: Map<number, number>;
  private readonly inner: ReadonlyMap<number, Data>;
  private readonly followed = new Set<number>();

  constructor(
    private readonly reader: Reader,
    footprints: Footprints | undefined,
    /** A pointer into a block past these, which a register was given, has no other name than its address. */
    private readonly argumentCount: number,
  ) {
    const labels = reader.machine.program.labels.filter(({ kind, size }) => kind === "data" && size > 0);
    this.stores = footprints?.stores ?? new Map();
    this.own = new Map([
      ...labels.map(({ address, size }) => [address | 0, size] as const),
      ...(footprints?.allocated ?? []),
    ]);
    this.inner = new Map(reader.call?.inner.map(({ start, data }) => [start, data]));
  }

  register(slot: number, like: number | Real): Value {
    this.followed.clear();
    return this.reader.registerAs(slot, like, this.meaning);
  }

  /** Where the case put `before`. */
  data(address: number, before: Data): Data {
    this.followed.clear();
    return this.read(address, this.shapeOfGiven(address, before));
  }

  /** Undefined if there is no such data. */
  labelled(name: string): Data | undefined {
    const label = labelNamed(this.reader.machine.program.labels, name);
    if (label?.kind !== "data" || label.size === 0) return undefined;
    this.followed.clear();
    return this.read(label.address | 0, this.shapeAt(label.address | 0, label.size));
  }

  private readonly meaning = (word: number, like: Exclude<Value, Real>): Value => {
    const { reader, inner, own, followed } = this;
    if (isPointer(like) && reader.asExpected(word, like) === like) return like;
    const pointer = reader.pointerFor(word);
    if (pointer && "argument" in pointer && pointer.argument < this.argumentCount) return pointer;
    if (!inner.has(word) && !own.has(word)) return word;
    if (followed.has(word) || reader.isDeep) return ANY_DATA;
    const given = inner.get(word);
    return this.read(word, given === undefined ? this.shapeOfOwn(word) : this.shapeOfGiven(word, given));
  };

  private read(address: number, shape: Data): Data {
    this.followed.add(address);
    return this.reader.dataAt(address, shape, this.meaning);
  }

  /** Room that was given for a result takes the form of what was put in it. */
  private shapeOfGiven(address: number, before: Data): Data {
    if (typeof before === "string" || !isFlat(before)) return before;
    const size = sizeOf(this.reader.machine, before);
    const kinds = new Set(this.storesIn(address, size).map(([, kind]) => kind));
    const isRoom = isBytes(before) && before.bytes.every((byte) => byte === 0);
    return (isRoom && kinds.size > 0) || kinds.has("single") || kinds.has("double")
      ? this.shapeAt(address, size)
      : before;
  }

  /** Only as far as it was written, since another program may ask for less. */
  private shapeOfOwn(address: number): Data {
    const size = this.own.get(address)!;
    const [offset, kind] = this.storesIn(address, size).at(-1) ?? [size, undefined];
    const width = kind === "bytes" ? 2 : kind === "double" ? 8 : 4;
    return this.shapeAt(address, Math.min(size, offset + width));
  }

  private shapeAt(address: number, size: number): Data {
    const { machine } = this.reader;
    const stores = new Map(this.storesIn(address, size));
    const bytes = bytesAt(machine, address, size);
    const length = bytes.includes(0) ? bytes.indexOf(0) : size;
    const isPrintable = bytes.subarray(0, length).every((byte) => byte >= 0x20 || byte === 0x0a || byte === 0x09);
    const isStoredAsText = [...stores].every(([offset, kind]) => kind === "bytes" && offset <= length);
    const isText = isPrintable && isStoredAsText && length < size && bytes.subarray(length).every((byte) => byte === 0);
    // Data that the solution only defines is text if it fills its label, as `.asciiz` does.
    if (isText && (stores.size > 0 || length === size - 1)) return machine.decodeText(bytes.subarray(0, length));
    if (
      size % 4 !== 0 ||
      address % 4 !== 0 ||
      (stores.size > 0 && [...stores.values()].every((kind) => kind === "bytes"))
    )
      return { bytes: [...bytes] };
    const items: Item[] = [];
    for (let offset = 0; offset < size; offset += 4) {
      const kind = stores.get(offset);
      const isDouble = kind === "double" && offset % 8 === 0;
      items.push(isDouble || kind === "single" ? realOf(0, kind) : 0);
      if (isDouble) offset += 4;
    }
    return items;
  }

  /** By offset, in order. */
  private storesIn(address: number, size: number): [offset: number, kind: Stored][] {
    const found: [number, Stored][] = [];
    for (let offset = 0; offset < size && found.length < this.stores.size; offset++)
      if (this.stores.has(address + offset)) found.push([offset, this.stores.get(address + offset)!]);
    return found;
  }
}
