// Builds the WebAssembly modules: one for each region, and the dispatcher that passes control among them.
import type { Decoded } from "../isa/decode.js";
import { effectsOf } from "../isa/effects.js";
import type { Machine } from "../machine/machine.js";
import { TOUCHED } from "../machine/memory.js";
import { AREA } from "../machine/storage.js";
import { Addressing } from "./addressing.js";
import { Emitter, type EmitterOptions } from "./emitter.js";
import { Flow, OUT_OF_FUEL } from "./flow.js";
import { addressAt, positionOf, type Extent } from "./regions.js";
import { RegisterCache } from "./register-cache.js";
import { structureOf, type Step } from "./structure.js";
import { TraceWriter } from "./tracing.js";
import { FunctionBody, OP } from "./wasm.js";

/** What interpreting has shown about the program. The arrays have an element for each position. */
export interface Profile extends EmitterOptions {
  readonly arrivals: Uint8Array;
  readonly touched: Uint8Array;
  readonly frameBases: readonly number[];
}

export interface Compiled {
  readonly bytes: Uint8Array;
  /** The function takes an entry's number, which counts from 1. */
  readonly entries: readonly number[];
}

export function compileRegion(machine: Machine, region: number, extent: Extent, profile: Profile): Compiled {
  const decodedAt = (position: number): Decoded | undefined => machine.code.fetch(addressAt(machine, position));
  const steps = Array.from({ length: extent.end - extent.start }, (_, i): Step | undefined => {
    const decoded = decodedAt(extent.start + i);
    const effects = decoded && effectsOf(decoded);
    return effects && { effects, target: positionOf(machine, effects.transfer?.target) };
  });
  const stepAt = (position: number): Step | undefined => steps[position - extent.start];
  const structure = structureOf(extent, stepAt, profile.arrivals);

  const body = new FunctionBody();
  const cache = new RegisterCache(body);
  const flow = new Flow(body, cache, region, structure, stepAt);
  const addressing = new Addressing(body, cache, flow, machine.program.layout, profile.frameBases);
  const emitter = new Emitter(body, cache, flow, addressing, machine, profile);
  const trace = machine.tracer && new TraceWriter(body, flow);
  flow.write(() => {
    const decoded = decodedAt(flow.position);
    // An access that has not been seen yet is made ready for both usual segments.
    const touched = (profile.touched[flow.position] ||= TOUCHED.data | TOUCHED.stack);
    if (!decoded) return flow.bail();
    const isObserved = machine.code.observed.has(addressAt(machine, flow.position));
    if (isObserved || stepAt(flow.position)!.effects.isSpecial || touched & TOUCHED.other) return flow.delegate();
    if (decoded.isStore) addressing.guard(decoded.rs, decoded.signed, machine.code.guarded);
    emitter.beginInstruction(touched);
    machine.tracer?.learn(addressAt(machine, flow.position), decoded);
    trace?.before(decoded);
    decoded.run(emitter, decoded);
    trace?.after(decoded);
  });
  return { bytes: body.toModule(false), entries: structure.entries };
}

/** Takes a position, and returns the first result that cannot be entered. */
export function compileDispatcher(): Uint8Array {
  const body = new FunctionBody();
  const [position, word] = [body.parameter, body.local("i32")];
  const done = body.begin(OP.block);
  const again = body.begin(OP.loop);
  body.push(position).with(OP.shl, 2).access(OP.load, AREA.text).tee(word).op(OP.eqz).brIf(done);
  body.push(word).with(OP.shrU, 16).push(word).with(OP.and, 0xffff).op(OP.callIndirect).op(0).op(0);
  body.tee(word).with(OP.eq, OUT_OF_FUEL).brIf(done);
  body.push(word).tee(position).with(OP.geS, 0).brIf(again);
  body.end().end().push(position);
  return body.toModule(true);
}
