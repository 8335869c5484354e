// How control passes between the functions of regions.
//
// A region's function takes an entry's number and a depth. It returns a position to go on from, `~position` for one that
// it could not run, or one of the two values below. The dispatcher then calls the next.
//
// Where there is a profile, a call in the program is a call in WebAssembly too, which goes on in place if the result is
// the position after it. Nothing is kept in the frames that this makes, so they can be abandoned at any time.
import { AREA } from "../../machine/storage.js";
import { moduleOf } from "../emitting/module.js";
import { FunctionBody, OP, type BlockLabel, type Local, type WasmValue } from "../emitting/wasm.js";
import type { Text } from "../text.js";

/** The interpreter has brought the machine up to date. */
export const ALREADY_SAVED = -0x8000_0000;
/** The region was not entered at all. */
export const OUT_OF_FUEL = ALREADY_SAVED + 1;

/** What a region imports. Only one that makes calls needs more than the first. */
export const REGION_IMPORTS = ["interpret", "dispatch", "table"] as const;
export const FUNCTION = { interpret: 0, dispatch: 1, self: 2 };

/** Deeper calls are made as jumps, since the host's stack is small. */
export const DEEPEST_CALL = 128;
const DEPTH_BITS = 8;
/** The dispatcher's second argument holds a position to stop at, and a depth. This has neither. */
export const OUTERMOST = -1 << DEPTH_BITS;

/** A region's place in the table of functions. */
export const slotOf = (region: number): number => region + 1;

/** An entry's word, in the table that has one for each position: its region's slot, and its number there. Others are 0. */
export const entryWord = (region: number, number: number): number => (number << 16) | slotOf(region);

export function pushEntryWord(body: FunctionBody, { tables }: Text, position: WasmValue): FunctionBody {
  return body.push(position).with(OP.shl, 2).access(OP.load, tables);
}

function callEntry(body: FunctionBody, word: Local, depth: Local): void {
  body.push(word).with(OP.shrU, 16).push(depth).push(word).with(OP.and, 0xffff).callIndirect();
}

/** Takes a position, and returns the first result that cannot be entered. */
export function compileDispatcher(text: Text): Uint8Array {
  const body = new FunctionBody();
  const [position, word] = [body.parameter, body.local("i32")];
  const done = body.begin(OP.block);
  const again = body.begin(OP.loop);
  pushEntryWord(body, text, position).tee(word).op(OP.eqz).brIf(done);
  callEntry(body, word, body.secondParameter);
  body.tee(word).with(OP.eq, OUT_OF_FUEL).brIf(done);
  body.push(word).tee(position).with(OP.geS, 0).brIf(again);
  body.end().end().push(position);
  return moduleOf(body, ["table"]);
}

/** This one has the stepper run what has no entry. It returns the position to stop at, or a negative result. */
export function compileSteppingDispatcher(text: Text): Uint8Array {
  const body = new FunctionBody();
  const [position, word, until, depth] = [body.parameter, body.local("i32"), body.local("i32"), body.local("i32")];
  body.push(body.secondParameter).with(OP.shrS, DEPTH_BITS).set(until);
  body.push(body.secondParameter).with(OP.and, ~OUTERMOST).set(depth);
  const done = body.begin(OP.block);
  const again = body.begin(OP.loop);
  body.push(position).with(OP.ltS, 0).brIf(done).push(position).with(OP.eq, until).brIf(done);
  pushEntryWord(body, text, position).tee(word).begin(OP.if, "i32");
  callEntry(body, word, depth);
  body.set(word).push(position).with(OP.xor, -1).push(word).push(word).with(OP.eq, OUT_OF_FUEL).op(OP.select);
  body.op(OP.else).push(position).push(until).call(0).end();
  body.set(position).br(again).end().end().push(position);
  return moduleOf(body, ["step", "table"]);
}

export interface LinkedCall {
  readonly target: WasmValue;
  /** The target's number, if it is an entry of the caller's own region. */
  readonly number: number | undefined;
  readonly returnsTo: number;
}

export class CallWriter {
  private readonly result: Local;
  private readonly depth: Local;

  constructor(
    private readonly body: FunctionBody,
    private readonly text: Text,
    private readonly fuel: Local,
  ) {
    [this.result, this.depth] = [body.local("i32"), body.local("i32")];
  }

  /** Goes on if the routine returns. If not, it passes the result to `exit`. */
  write({ target, number, returnsTo }: LinkedCall, exit: BlockLabel): void {
    const { body, result, depth, fuel } = this;
    body.storeFixed(fuel, AREA.fuel).push(body.secondParameter).with(OP.add, 1).set(depth);
    const returned = body.begin(OP.block);
    const elsewhere = body.begin(OP.block, "i32");
    if (number === undefined) {
      pushEntryWord(body.push(target), this.text, target).tee(result).op(OP.eqz).brIf(elsewhere).op(OP.drop);
      callEntry(body, result, depth);
    } else {
      body.push(number).push(depth).call(FUNCTION.self);
    }
    body.tee(result).with(OP.eq, returnsTo).brIf(returned);
    body.push(target).push(result).push(result).with(OP.eq, OUT_OF_FUEL).op(OP.select).end();
    body
      .push(depth)
      .with(OP.or, returnsTo << DEPTH_BITS)
      .call(FUNCTION.dispatch);
    body.tee(result).with(OP.eq, returnsTo).brIf(returned);
    body.loadFixed(fuel, AREA.fuel).push(result).br(exit).end();
    body.loadFixed(fuel, AREA.fuel);
  }
}
