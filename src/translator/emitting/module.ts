// Wraps a function's body in the WebAssembly binary format, as a module that exports it under the name `run`.
import { OP, TYPE, writeUnsigned, type FunctionBody } from "./wasm.js";

const MAGIC = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const KIND = { function: 0, table: 1, memory: 2 };
const FUNCTION_TYPE = 0x60;
const FUNCTION_REFERENCE = 0x70;
const LONGEST_NUMBER = 5;

/** Node cannot optimise a function while it runs, so a long call is made as many of at most this many steps. */
export const LONGEST_CALL = 1_000_000;

const IMPORTS = {
  memory: [KIND.memory, 0, 0],
  interpret: [KIND.function, 0],
  dispatch: [KIND.function, 0],
  step: [KIND.function, 0],
  /** Of functions like the module's own. */
  table: [KIND.table, FUNCTION_REFERENCE, 0, 0],
};

/** It imports `memory`, and the others that are named, from `host`. Functions are numbered in that order, its own last. */
export function moduleOf(body: FunctionBody, others: readonly (keyof typeof IMPORTS)[]): Uint8Array {
  const imports = ["memory" as const, ...others].map((field) => name("host").concat(name(field), IMPORTS[field]));
  const { code } = body.op(OP.end);
  const locals = vector(body.localTypes.map((type) => [1, TYPE[type]]));
  const entry = [1].concat(unsigned(locals.length + code.length), locals);
  const head = MAGIC.concat(
    section(SECTION.types, [[FUNCTION_TYPE, 2, TYPE.i32, TYPE.i32, 1, TYPE.i32]]),
    section(SECTION.imports, imports),
    section(SECTION.functions, [[0]]),
    section(SECTION.exports, [
      name("run").concat(KIND.function, others.filter((field) => IMPORTS[field][0] === KIND.function).length),
    ]),
    SECTION.code,
    unsigned(entry.length + code.length),
    entry,
  );
  // The code comes last, and is by far the longest part, so it is copied only once.
  const module = new Uint8Array(head.length + code.length);
  module.set(head);
  module.set(code, head.length);
  return module;
}

export type WasmFunction = (first: number, second: number) => number;

export function instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports): WasmFunction {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- `moduleOf` exports nothing else
  return new WebAssembly.Instance(module, imports).exports.run as WasmFunction;
}

function section(id: number, entries: number[][]): number[] {
  return [id].concat(sized(vector(entries)));
}

function name(text: string): number[] {
  return sized(Array.from(text, (letter) => letter.charCodeAt(0)));
}

function sized(bytes: number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function vector(entries: number[][]): number[] {
  return unsigned(entries.length).concat(...entries);
}

function unsigned(value: number): number[] {
  const bytes = new Uint8Array(LONGEST_NUMBER);
  return Array.from(bytes.slice(0, writeUnsigned(bytes, 0, value)));
}
