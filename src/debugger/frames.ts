// The calls in progress. Frame 0 is the routine that is running, and the last is the one that the run began in.
import { argumentCount, bodyOf } from "../flow/routines.js";
import { constantIn, constantTerm, effectsOf } from "../isa/effects.js";
import { A0, SP, ZERO } from "../isa/registers.js";
import type { CallRecord } from "../machine/call-stack.js";
import { transferSize } from "../program/program.js";
import { isInSlotOfCall } from "../runner/call-chain.js";
import { CALL_RETURN } from "../runner/entry-return.js";
import { leftByLongjmp } from "../runner/longjmp.js";
import { kernelOf } from "../syscalls/service.js";
import type { Detour, Timeline } from "./timeline.js";

export interface Frame {
  /** The routine's first instruction. Like `values` and `top`, it is unknown for calls very deep in the past. */
  readonly entry: number | undefined;
  /** `Timeline.address` or, in an outer frame, the call. */
  readonly address: number;
  /** `$a0` to `$a3` as they were passed. One that the call's delay slot set may not be known. */
  readonly values: readonly (number | undefined)[] | undefined;
  /** `$sp` on entry, and now. */
  readonly top: number | undefined;
  readonly bottom: number | undefined;
}

export function frameCount({ machine }: Timeline): number {
  return machine.calls.returnAddresses.length + 1;
}

/** Where a frame's routine will return to. */
export function returnAddressOf({ machine }: Timeline, number: number): number | undefined {
  const { returnAddresses } = machine.calls;
  return returnAddresses[returnAddresses.length - 1 - number];
}

/** Those that the routine reads, as they were passed. */
export function argumentsOf({ flow }: Timeline, { entry, values = [] }: Frame): (number | undefined)[] {
  return entry === undefined || values.length === 0 ? [] : values.slice(0, argumentCount(flow, entry));
}

export function callSiteOf({ machine }: Timeline, returnAddress: number): number {
  return returnAddress - transferSize(machine.program);
}

/** The person's own call, if that is what made the frame. */
export function detourOf(timeline: Timeline, number: number): Detour | undefined {
  const { steps, calls } = timeline.machine;
  if (returnAddressOf(timeline, number) !== CALL_RETURN) return undefined;
  return timeline.detours.findLast(({ step, call }) => step <= steps && call?.depth === calls.depth - number);
}

function addressIn(timeline: Timeline, number: number): number {
  if (number === 0) return timeline.address;
  return detourOf(timeline, number - 1)?.call!.from ?? callSiteOf(timeline, returnAddressOf(timeline, number - 1)!);
}

/** Such a call has made a frame, but the jump's line belongs to the caller's. */
function hasCalledNowhere({ failedJump, flow }: Timeline): boolean {
  return failedJump !== undefined && flow.effectsAt(failedJump)?.transfer?.kind === "call";
}

export function frameNumbered(timeline: Timeline, number: number): Frame {
  const { machine, history } = timeline;
  const index = frameCount(timeline) - 2 - number;
  const address = number === 0 && hasCalledNowhere(timeline) ? machine.pc : addressIn(timeline, number);
  const inner = number === 0 ? undefined : (detourOf(timeline, number - 1)?.call ?? machine.calls.recordOf(index + 1));
  const bottom = number === 0 ? machine.registers[SP] : inner?.stackPointer;
  if (index < 0 || (index === 0 && onlyFindsItself(timeline))) {
    const { call, entryStackPointer: top } = history.runner;
    return { entry: call?.entry ?? machine.program.entry | 0, address, values: undefined, top, bottom };
  }
  const record = machine.calls.recordOf(index);
  const values = record && passedIn(timeline, record, number);
  const frame = { entry: record?.routine, address, values, top: record?.stackPointer, bottom };
  // A compiled function may end by jumping to another, which then has its frame. A delay slot is between two.
  const isInPlace = kernelOf(machine.program) && (number > 0 || machine.delayedTarget === undefined);
  const holder = isInPlace ? timeline.map.functionAt(address)?.address : undefined;
  return holder === undefined || holder === frame.entry ? frame : { ...frame, entry: holder, values: undefined };
}

/** A call is recorded before its delay slot has run, and the slot often sets an argument. */
function passedIn(timeline: Timeline, record: CallRecord, number: number): Frame["values"] {
  const { machine, flow } = timeline;
  const { values } = record;
  const slot = machine.program.delaySlots ? machine.code.fetch(returnAddressOf(timeline, number)! - 4) : undefined;
  if (!slot) return values;
  const recorded = (register: number): number | undefined =>
    register === ZERO ? 0 : register === SP ? record.stackPointer : values[register - A0];
  const isLoopHead = (): boolean =>
    bodyOf(flow, record.routine).some((at) => flow.jumpsTo(record.routine).includes(at));
  const isAtEntry = number === 0 && machine.pc === record.routine && !isLoopHead();
  return values.map((value, i) => {
    if (!flow.effectsOf(slot).writes.some((write) => write.slot === A0 + i)) return value;
    if (isAtEntry && !machine.delayedLoad) return machine.registers[A0 + i];
    const { happens, result } = effectsOf(slot, (register) => constantTerm(recorded(register)));
    return happens === "always" ? constantIn(result) : undefined;
  });
}

/** The routine that holds the next instruction. In the delay slot of a call or a return, frame 0 is already the next one. */
export function runningRoutine(timeline: Timeline): number | undefined {
  const { machine } = timeline;
  if (isInSlotOfCall(machine) && frameCount(timeline) > 1) return frameNumbered(timeline, 1).entry;
  const left = timeline.isInSlotOfReturn ? machine.calls.justLeft(machine.delayedTarget!) : undefined;
  return left ? left.routine : frameNumbered(timeline, 0).entry;
}

/** The next instruction or, inside the C library, the call from the person's own code that led there. */
export function ownAddress(timeline: Timeline, from = 0): number {
  const { map } = timeline;
  for (let number = from, count = map.stops ? frameCount(timeline) : 0; number < count; number++)
    if (map.spanAt(addressIn(timeline, number))) return addressIn(timeline, number);
  return addressIn(timeline, from);
}

/** How many frames are worth listing: not those of the C library's start-up, which called `main`. */
export function listedFrameCount(timeline: Timeline): number {
  const { map, machine } = timeline;
  const { returnAddresses, depth } = machine.calls;
  if (depth > returnAddresses.length) return frameCount(timeline);
  const all = frameCount(timeline) - Number(onlyFindsItself(timeline));
  if (!map.stops) return all;
  const outermost = returnAddresses.findIndex((address) => map.spanAt(callSiteOf(timeline, address)) !== undefined);
  return outermost >= 0 ? frameCount(timeline) - outermost : map.spanAt(timeline.address) ? 1 : all;
}

/** An executable starts by calling its next instruction, to learn its own address. That makes no frame. */
function onlyFindsItself(timeline: Timeline): boolean {
  const { calls, code, program } = timeline.machine;
  const [first] = calls.returnAddresses;
  return first !== undefined && !!kernelOf(program) && code.fetch(callSiteOf(timeline, first))?.target === first;
}

/** The numbers of the frames that are over, though they have not returned. */
export function abandonedFrames(timeline: Timeline): Set<number> {
  const { map, machine } = timeline;
  if (!kernelOf(machine.program)) return new Set();
  const calls = Array.from(machine.calls.returnAddresses, (each) => callSiteOf(timeline, each));
  const sites = [...calls, frameNumbered(timeline, 0).address];
  const holders = new Map([...new Set(sites)].map((site) => [site, map.functionAt(site)]));
  return new Set([...leftByLongjmp(sites, (site) => holders.get(site))].map((index) => sites.length - 1 - index));
}
