// What the latest instructions did, as plain numbers in the machine's buffer. Translated code writes it for a small part
// of what it would cost to interpret them, and the models read it a batch at a time.
import type { Decoded } from "../isa/decode.js";
import { SP } from "../isa/registers.js";
import { AREA } from "./storage.js";

/** An entry is the instruction's index in the text, shifted past these flags. */
export const INDEX_SHIFT = 4;
export const TAKEN = 1;
/** It went to the exception handler. */
export const FAILED = 2;
/** An R2000 load, whose value the next instruction goes without. */
export const LATE = 4;
/** Set by the predictor that steers the pipeline. */
export const PREDICTED_TAKEN = 8;

export const BATCH = 1 << 16;
export const TRACE_VALUES = AREA.trace + 4 * BATCH;

export class Trace {
  readonly entries: Int32Array;
  /** The address of a load or store; `CallStack.top` after a jump; or `$sp` after an instruction that `mayMoveStack`. */
  readonly values: Int32Array;
  length = 0;

  constructor(buffer: ArrayBuffer) {
    this.entries = new Int32Array(buffer, AREA.trace, BATCH);
    this.values = new Int32Array(buffer, TRACE_VALUES, BATCH);
  }
}

/** True of all that compute a new `$sp`, and of a few others. */
export function mayMoveStack(decoded: Decoded): boolean {
  return (decoded.rt === SP || decoded.rd === SP) && !decoded.isLoad && !decoded.isStore;
}
