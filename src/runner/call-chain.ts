import { hasLabel } from "../isa/format.js";
import type { Machine } from "../machine/machine.js";
import { hasCompilersMarks } from "../program/dialect.js";
import { namesByAddress, statementAt, transferSize, type Program } from "../program/program.js";
import type { Span } from "../program/source.js";
import { CALL_RETURN } from "./entry-return.js";

export interface ChainLink {
  /** Undefined when it was called through a register, unless it is compiled code. */
  readonly routine: string | undefined;
  readonly site: Span | undefined;
  /** How many calls in a row came from this site. */
  readonly times: number;
}

export interface CallChain {
  /** Innermost first. */
  readonly calls: readonly ChainLink[];
  /** The number of outer calls that are not listed. */
  readonly omitted: number;
}

export const MOST_CALLS = 12;

type Stack = Pick<Machine["calls"], "returnAddresses" | "depth">;

/** The newest call is on the stack, but its routine has not been entered. */
export function isInSlotOfCall({ delayedTarget, calls, pc }: Machine): boolean {
  return delayedTarget !== undefined && calls.returnAddresses.at(-1) === ((pc + 4) | 0);
}

function enteredCalls(machine: Machine): Stack {
  const { calls } = machine;
  return isInSlotOfCall(machine)
    ? { returnAddresses: calls.returnAddresses.subarray(0, -1), depth: calls.depth - 1 }
    : calls;
}

/** `running` is the instruction in hand. It and `stack` may be those of an earlier moment. */
export function callChain(machine: Machine, running = machine.pc, stack = enteredCalls(machine)): CallChain {
  const { program, code } = machine;
  const names = namesByAddress(program);
  const returns = stack.returnAddresses;
  const calls: ChainLink[] = [];
  let at = returns.length - 1;
  while (at >= 0 && calls.length < MOST_CALLS) {
    const newest = at;
    while (returns[at] === returns[newest]) at--;
    const address = returns[newest]! - transferSize(program);
    const decoded = code.fetch(address);
    // No instruction made a debugger's call, but the stack has a record of it.
    const called = returns[newest] === CALL_RETURN ? machine.calls.recordOf(newest)?.routine : undefined;
    const entry = called ?? (decoded?.instruction && hasLabel(decoded.instruction.format) ? decoded.target : undefined);
    const inside = (returns[newest + 1] ?? running + 4) - 4;
    const routine = entry === undefined ? compiledFunctionAt(program, inside) : names.get(entry >>> 0);
    calls.push({ routine, site: statementAt(program, address), times: newest - at });
  }
  return { calls, omitted: stack.depth - (returns.length - 1 - at) };
}

/** Position-independent code calls through a register, but a compiler names nothing in its code except functions. */
function compiledFunctionAt(program: Program, address: number): string | undefined {
  if (!isCompilersCode(program, address)) return undefined;
  const before = program.labels.filter((each) => each.kind === "code" && !each.inMacro && each.address <= address);
  return before.toSorted((a, b) => a.address - b.address).at(-1)?.name;
}

export function isCompilersCode(program: Program, address: number): boolean {
  const text = program.dialect.gnuLanguage ? statementAt(program, address)?.origin.file.text : undefined;
  return text !== undefined && hasCompilersMarks(text);
}
