// Where an instruction leads, and the loops that branches and jumps make. A plain run asks this, so nothing here
// calls `effectsOf`, which would slow the interpreter (isa/decode.ts says why).
import type { Decoded } from "../isa/decode.js";
import type { Effects } from "../isa/effects.js";
import { transferSize, type Program } from "../program/program.js";

/** The instruction at an address, if there is one. Addresses in `flow/` are signed, as the machine's are. */
export type Fetch = (address: number) => Decoded | undefined;

export interface Edge {
  readonly from: number;
  /** Undefined for a jump or call through a register. */
  readonly to: number | undefined;
  readonly isCall: boolean;
}

/** Where the run may be, in the same routine, after an instruction and its delay slot. */
export interface WaysOut {
  /** Undefined if it cannot go on down the text. A call is taken to return. */
  readonly below: number | undefined;
  /** Of a branch or a jump to a label, unless that is never taken. */
  readonly target: number | undefined;
}

/** By the instruction alone. `FlowGraph.waysOut` adds what the code before it tells. */
export function waysOut(program: Program, address: number, { target }: Decoded, effects: Effects): WaysOut {
  const { transfer, happens, returnsFromException } = effects;
  const goesOn = transfer ? transfer.kind === "call" || happens !== "always" : !returnsFromException;
  return {
    below: goesOn ? address + (transfer ? transferSize(program) : 4) : undefined,
    target: transfer?.kind === "jump" && happens !== "never" ? target | 0 : undefined,
  };
}

export function closesLoop({ from, to, isCall }: Edge): boolean {
  return !isCall && to !== undefined && to <= from;
}

/** Of edges that close loops: from the head of the widest loop, to the last jump back into it. */
export function widestLoop(edges: readonly Edge[]): [first: number, last: number] {
  const widest = edges.reduce((a, b) => (b.from - b.to! > a.from - a.to! ? b : a));
  const joined = edges.filter(({ to }) => to! >= widest.to! && to! <= widest.from);
  return [widest.to!, Math.max(...joined.map(({ from }) => from))];
}
