// A call that the person makes, and a return that they force. Each is an edit, and so a part of the run's history.
import { bodyOf } from "../flow/routines.js";
import { KEPT, membersOf, REAL_TEMPORARIES } from "../isa/convention.js";
import { A0, CONTROL, EPC, F0, F12, FLOAT, GP, HI, RA, SP, STATUS, STATUS_IN_HANDLER, V0 } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { range } from "../program/counting.js";
import { contains } from "../program/layout.js";
import { STACK_ARGUMENTS } from "../runner/call.js";
import { bytesFor, jumper, memoryPlace, registerPlace, writer, type ValuePlace } from "../runner/places/places.js";
import { passingOf, type Passing } from "../runner/values.js";
import type { Work } from "../runner/work.js";
import { kernelOf } from "../syscalls/service.js";
import { detourOf, frameNumbered, returnAddressOf } from "./frames.js";
import type { DetourCall, Probe, Timeline } from "./timeline.js";
import type { Remembered } from "./variables.js";

/** A string is put on the stack, and its address is passed. */
export type Argument = Remembered | string;

export interface Diversion {
  readonly change: () => void;
  readonly call?: DetourCall;
}

/** What a routine must give back as it found it. */
const CALLERS = [...membersOf(KEPT), GP, SP, ...membersOf(~REAL_TEMPORARIES).map((number) => FLOAT + number)];
/** Many programs store just below `$sp` before they move it, or never move it. A call leaves these bytes alone. */
const SPARED_BYTES = 128;

/** Whether the end of a call restores the register. Coprocessor 0 has the clock and the interrupts, which go on. */
export function isPutBack(slot: number): boolean {
  return slot < CONTROL || slot >= HI || slot === EPC;
}

/** `1.5` is a double, but not to a routine whose code has only singles in that register. */
function inRegister({ flow }: Timeline, routine: number | undefined, slot: number, value: Remembered): ValuePlace {
  const effects = value.real && routine !== undefined ? bodyOf(flow, routine).map((at) => flow.effectsAt(at)!) : [];
  const uses = effects.flatMap(({ reads, writes }) => reads.concat(writes));
  const views = new Set(uses.flatMap((use) => (use.slot === slot ? use.view : use.slot === slot + 1 ? "half" : [])));
  // A register and the next may be the halves of a double, moved one at a time.
  const isSingle = views.has("single") && !views.has("double") && !views.has("half");
  const real = isSingle ? "single" : views.has("double") && !views.has("single") ? "double" : value.real;
  return registerPlace(slot, real);
}

/** The o32 ABI lays all the arguments out as words, of which `$a0` to `$a3` are the first. Only leading reals go in `$f12` and `$f14`. */
function compiledPassing(timeline: Timeline, entry: number, values: readonly Remembered[]): Passing[] {
  let end = 0;
  return values.map((value, i) => {
    const isLeading = i < 2 && values[0]!.real !== undefined && value.real !== undefined;
    const width = isLeading ? inRegister(timeline, entry, F12 + 2 * i, value).width : bytesFor(value.real);
    const offset = (end + width - 1) & -width;
    end = offset + width;
    if (isLeading) return { slot: F12 + 2 * i };
    return offset < STACK_ARGUMENTS
      ? { slot: A0 + offset / 4 }
      : { offset: offset - STACK_ARGUMENTS, end: end - STACK_ARGUMENTS };
  });
}

/** The change enters the routine. When that returns, the registers and `$pc` are put back. */
export function caller(timeline: Timeline, entry: number, given: readonly Argument[]): Diversion {
  const { machine, history } = timeline;
  const { registers } = machine;
  const call: DetourCall = { depth: machine.calls.depth + 1, from: machine.pc, stackPointer: registers[SP]! };
  const finishLoad = jumper(machine, entry);
  const changes: (() => void)[] = [];
  let top = call.stackPointer - SPARED_BYTES;
  const values = given.map((argument): Remembered => {
    if (typeof argument !== "string") return argument;
    const bytes = machine.encodeText(`${argument}\0`);
    top -= bytes.length;
    bytes.forEach((byte, i) => changes.push(writer(machine, memoryPlace(top + i, 1), byte)));
    return { value: top };
  });
  const passing = kernelOf(machine.program)
    ? compiledPassing(timeline, entry, values)
    : passingOf(
        values.map(({ value, real }) => (!real ? value : real === "double" ? { double: value } : { float: value })),
      );
  const size = passing.reduce((end, place) => ("end" in place ? place.end : end), 0);
  const stackPointer = (top - STACK_ARGUMENTS - size) & -8;
  passing.forEach((way, i) => {
    const value = values[i]!;
    const place =
      "slot" in way
        ? inRegister(timeline, entry, way.slot, value)
        : memoryPlace(stackPointer + STACK_ARGUMENTS + way.offset, bytesFor(value.real), value.real);
    changes.push(writer(machine, place, value.value));
  });

  const change = (): void => {
    const [before, { pc, delayedTarget, delayedLoad }] = [registers.slice(), machine];
    // A replay goes straight from one call into the next that was made there, and has no return to stop at.
    timeline.returned = undefined;
    // This comes first, since the load may be of `$ra`.
    finishLoad();
    history.runner.beginCall(entry, () => {
      [timeline.returned, call.endedAt] = [registers.slice(), machine.steps];
      before.forEach((value, slot) => isPutBack(slot) && (registers[slot] = value));
      // The call may have been given up inside a handler.
      registers[STATUS] = (registers[STATUS]! & ~STATUS_IN_HANDLER) | (before[STATUS]! & STATUS_IN_HANDLER);
      Object.assign(machine, { pc, delayedTarget, delayedLoad });
    });
    for (const each of changes) each();
    registers[SP] = stackPointer;
    machine.calls.push(registers[RA]!, entry);
  };
  return { change, call };
}

/** The change leaves a frame's routine. The caller gets its registers as they were at the call. */
export function* returner(timeline: Timeline, frame: number, result: Remembered | undefined): Work<Diversion> {
  const { machine, history } = timeline;
  const [returnAddress, depth] = [returnAddressOf(timeline, frame), machine.calls.depth - frame - 1];
  if (returnAddress === undefined)
    throw new Complaint(
      "this routine was not called by another",
      "`jump` goes to another line, and `run` starts again.",
    );
  if (range(0, frame).some((inner) => detourOf(timeline, inner)))
    throw new Complaint("a `call` of yours is still in progress", "`return` from that first.");
  if (detourOf(timeline, frame)) {
    if (result) throw new Complaint("nothing is waiting for the result of your `call`", "`return` alone gives it up.");
    return { change: () => history.runner.abandonCall() };
  }
  if (machine.delayedTarget !== undefined)
    throw new Complaint("the run is in a delay slot, between two places", "`stepi` first, and then `return`.");
  const { kernelText } = machine.program.layout;
  if (machine.isInHandler && contains(kernelText, machine.pc) && !contains(kernelText, returnAddress))
    throw new Complaint("the run is in the exception handler", "Step out of that first, and then `return`.");

  const { entry } = frameNumbered(timeline, frame);
  const give = result && writer(machine, inRegister(timeline, entry, result.real ? F0 : V0, result), result.value);
  const jump = jumper(machine, returnAddress);
  const kept = yield* timeline.excursion(registersOnEntry(timeline, returnAddress, depth));
  const change = (): void => {
    jump();
    for (const slot of CALLERS) machine.registers[slot] = kept[slot]!;
    machine.registers[RA] = returnAddress;
    machine.calls.unwindTo(depth);
    give?.();
  };
  return { change };
}

/**
 * The history knows them, however the routine has saved them, or failed to. They are taken as the call, or its delay
 * slot, ends. A moment later the person may have changed them, by a `set` or a `call` at the routine's first step.
 */
function* registersOnEntry(timeline: Timeline, returnAddress: number, callersDepth: number): Work<Int32Array> {
  const { machine } = timeline;
  let isCalling = false;
  const probe: Probe<Int32Array> = {
    addresses: new Set([returnAddress - 4]),
    before: () => {
      isCalling = machine.program.delaySlots
        ? machine.delayedTarget !== undefined
        : machine.calls.depth === callersDepth;
      return undefined;
    },
    after: () => {
      if (!isCalling || machine.calls.depth !== callersDepth + 1) return undefined;
      const registers = machine.registers.slice();
      if (machine.delayedLoad) registers[machine.delayedLoad.slot] = machine.delayedLoad.value;
      return registers;
    },
  };
  const found = yield* timeline.findLast([probe], machine.steps);
  if (!found) throw new Complaint("the call is too far back for its caller's registers to be known");
  return found.find;
}
