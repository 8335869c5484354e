// The return addresses of the calls in progress, kept only to explain faults. The real stack is the program's own
// business, and is often what is broken. Translated code pushes and pops here too.
import { SEGMENT_SIZE } from "../program/layout.js";
import { AREA } from "./storage.js";

export const CALLS_END = AREA.calls + SEGMENT_SIZE;

/** Odd, so that no return matches it. */
const BOTTOM_MARK = 1;
/** A `jal` used as a plain jump never returns, so a return may pass over this many entries. */
const MOST_SKIPPED = 32;

export class CallStack {
  /** The oldest calls, dropped for want of room. */
  private forgotten = 0;

  constructor(private readonly words: Int32Array) {
    words[AREA.calls >> 2] = BOTTOM_MARK;
    this.top = AREA.calls;
  }

  get depth(): number {
    return this.forgotten + ((this.top - AREA.calls) >> 2);
  }

  /** Oldest first. */
  get returnAddresses(): Int32Array {
    return this.words.subarray((AREA.calls >> 2) + 1, (this.top >> 2) + 1);
  }

  push(returnAddress: number): void {
    if (this.top + 4 === CALLS_END) this.forgetOlderHalf();
    this.words[(this.top += 4) >> 2] = returnAddress;
  }

  /** Any jump to the newest return address is a return. `jr $ra` may also return to an older one. */
  noteJump(target: number, throughRa: boolean): void {
    const { top } = this;
    const lowest = Math.max(AREA.calls + 4, throughRa ? top - 4 * MOST_SKIPPED : top);
    for (let at = top; at >= lowest; at -= 4) {
      if (this.words[at >> 2] !== target) continue;
      this.top = at - 4;
      return;
    }
  }

  /** Forgets the calls made since the stack had that depth. */
  unwindTo(depth: number): void {
    this.top = Math.min(this.top, AREA.calls + 4 * Math.max(0, depth - this.forgotten));
  }

  private get top(): number {
    return this.words[AREA.callTop >> 2]!;
  }

  private set top(offset: number) {
    this.words[AREA.callTop >> 2] = offset;
  }

  private forgetOlderHalf(): void {
    const all = this.returnAddresses;
    const half = all.length >> 1;
    all.copyWithin(0, half);
    this.top -= 4 * half;
    this.forgotten += half;
  }
}
