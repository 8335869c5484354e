// Writes the WebAssembly binary format, for modules that export one function from a number to a number.

export const TYPE = { i32: 0x7f, f32: 0x7d, f64: 0x7c } as const;
export type ValueType = keyof typeof TYPE;

// prettier-ignore
export const OP = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, br: 0x0c, brIf: 0x0d, brTable: 0x0e,
  return: 0x0f, call: 0x10, callIndirect: 0x11, drop: 0x1a, select: 0x1b, get: 0x20, set: 0x21, tee: 0x22,
  load: 0x28, loadF32: 0x2a, loadF64: 0x2b, load8S: 0x2c, load8U: 0x2d, load16S: 0x2e, load16U: 0x2f,
  store: 0x36, storeF32: 0x38, storeF64: 0x39, store8: 0x3a, store16: 0x3b, const: 0x41, const64: 0x42,
  eqz: 0x45, eq: 0x46, ne: 0x47, ltS: 0x48, ltU: 0x49, gtS: 0x4a, geS: 0x4e, geU: 0x4f,
  clz: 0x67, add: 0x6a, sub: 0x6b, mul: 0x6c, divS: 0x6d, divU: 0x6e, and: 0x71, or: 0x72, xor: 0x73,
  shl: 0x74, shrS: 0x75, shrU: 0x76, rotr: 0x78, mul64: 0x7e, shrU64: 0x88,
  wrap: 0xa7, extendS: 0xac, extendU: 0xad, demote: 0xb6, f64FromInt: 0xb7, promote: 0xbb, prefix: 0xfc,
} as const;

/** The same operations for each size of real. `truncate` follows `OP.prefix`. */
// prettier-ignore
export const REAL_OP = {
  f32: { const: 0x43, eq: 0x5b, ne: 0x5c, lt: 0x5d, le: 0x5f, abs: 0x8b, neg: 0x8c, up: 0x8d, down: 0x8e, zero: 0x8f,
    nearest: 0x90, sqrt: 0x91, add: 0x92, sub: 0x93, mul: 0x94, div: 0x95, truncate: 0x00 },
  f64: { const: 0x44, eq: 0x61, ne: 0x62, lt: 0x63, le: 0x65, abs: 0x99, neg: 0x9a, up: 0x9b, down: 0x9c, zero: 0x9d,
    nearest: 0x9e, sqrt: 0x9f, add: 0xa0, sub: 0xa1, mul: 0xa2, div: 0xa3, truncate: 0x02 },
} as const;

export const INTERPRET = 0;

const MAGIC = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const CODE_SECTION = 10;
const NO_RESULT = 0x40;

export interface Local {
  readonly type: ValueType;
  readonly index: number;
}

/** An integer constant, or what a local holds. */
export type Value = number | Local;

/** Stands for an open block, loop or `if`, so that a branch need not count them. */
export type Label = symbol;

export class FunctionBody {
  readonly parameter: Local = { type: "i32", index: 0 };
  private readonly bytes: number[] = [];
  private readonly localTypes: ValueType[] = [];
  private readonly open: Label[] = [];

  local(type: ValueType): Local {
    return { type, index: this.localTypes.push(type) };
  }

  op(code: number): this {
    this.bytes.push(code);
    return this;
  }

  raw(bytes: Iterable<number>): this {
    this.bytes.push(...bytes);
    return this;
  }

  push(value: Value): this {
    if (typeof value !== "number") return this.op(OP.get).unsigned(value.index);
    this.op(OP.const);
    for (let rest = value | 0; ; rest >>= 7) {
      if (rest >= -0x40 && rest < 0x40) return this.op(rest & 0x7f);
      this.op((rest & 0x7f) | 0x80);
    }
  }

  /** Applies an operator to the top of the stack and `value`. */
  with(code: number, value: Value): this {
    return this.push(value).op(code);
  }

  set({ index }: Local): this {
    return this.op(OP.set).unsigned(index);
  }

  tee({ index }: Local): this {
    return this.op(OP.tee).unsigned(index);
  }

  /** A load or a store, at `offset` past the address on the stack. */
  access(code: number, offset: number): this {
    return this.op(code).op(0).unsigned(offset);
  }

  begin(code: number, result?: ValueType): Label {
    const label = Symbol();
    this.op(code).op(result ? TYPE[result] : NO_RESULT);
    this.open.push(label);
    return label;
  }

  end(): this {
    this.open.pop();
    return this.op(OP.end);
  }

  br(label: Label): this {
    return this.op(OP.br).depth(label);
  }

  brIf(label: Label): this {
    return this.op(OP.brIf).depth(label);
  }

  brTable(labels: readonly Label[], otherwise: Label): this {
    this.op(OP.brTable).unsigned(labels.length);
    for (const label of labels) this.depth(label);
    return this.depth(otherwise);
  }

  /** The module imports `memory`, the function `INTERPRET`, and a `table` of functions like its own if it asks for one. */
  toModule(importsTable: boolean): Uint8Array {
    const name = (text: string): number[] => sized([...new TextEncoder().encode(text)]);
    const imported = (field: string, ...description: number[]): number[] => [
      ...name("host"),
      ...name(field),
      ...description,
    ];
    const imports = [imported("interpret", 0, 0), imported("memory", 2, 0, 0)];
    if (importsTable) imports.push(imported("table", 1, 0x70, 0, 0));
    const locals = vector(this.localTypes.map((type) => [1, TYPE[type]]));
    const sections: [id: number, entries: number[][]][] = [
      [1, [[0x60, 1, TYPE.i32, 1, TYPE.i32]]],
      [2, imports],
      [3, [[0]]],
      [7, [[...name("run"), 0, INTERPRET + 1]]],
    ];
    const head = MAGIC.concat(...sections.map(([id, entries]) => [id].concat(sized(vector(entries)))));
    // The code comes last, and is by far the longest part, so it is copied only once.
    const codeSize = this.op(OP.end).bytes.length;
    const entry = writeUnsigned([1], locals.length + codeSize).concat(locals);
    const start = head.concat(writeUnsigned([CODE_SECTION], entry.length + codeSize), entry);
    const module = new Uint8Array(start.length + codeSize);
    module.set(start);
    module.set(this.bytes, start.length);
    return module;
  }

  private depth(label: Label): this {
    return this.unsigned(this.open.length - 1 - this.open.lastIndexOf(label));
  }

  private unsigned(value: number): this {
    writeUnsigned(this.bytes, value);
    return this;
  }
}

function writeUnsigned(bytes: number[], value: number): number[] {
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
  return bytes;
}

function sized(bytes: number[]): number[] {
  return writeUnsigned([], bytes.length).concat(bytes);
}

function vector(entries: number[][]): number[] {
  return writeUnsigned([], entries.length).concat(...entries);
}
