// Checks an address and finds its place in the buffer. A check covers only what the instruction has been seen to do,
// which is usually one segment; anything else is left to the interpreter, and teaches the next translation.
import { PAGE_SHIFT, TOUCHED } from "../machine/memory.js";
import { AREA } from "../machine/storage.js";
import type { Layout, Range } from "../program/layout.js";
import type { Flow } from "./flow.js";
import { keyOf, type RegisterCache } from "./register-cache.js";
import { OP, type FunctionBody, type Local } from "./wasm.js";

/** A frame pointer this far from both ends of the stack makes every smaller offset from it safe. */
const FRAME_REACH = 2048;

/** The buffer's offset is `local` plus `offset`. */
export interface Place {
  readonly local: Local;
  readonly offset: number;
}

function framesIn({ start, size }: Range): Range {
  return { start: start + FRAME_REACH, size: Math.max(0, size - 2 * FRAME_REACH) };
}

export function isFramePointer({ stack }: Layout, address: number): boolean {
  const { start, size } = framesIn(stack);
  return address % 4 === 0 && address >= start && address < start + size;
}

export class Addressing {
  private readonly scratch: Local;

  /** `frameBases` are the registers that can be expected to point into the stack. */
  constructor(
    private readonly body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly flow: Flow,
    private readonly layout: Layout,
    private readonly frameBases: readonly number[],
  ) {
    this.scratch = body.local("i32");
  }

  locate(base: number, offset: number, width: number, touched: number): Place {
    const { body, flow, scratch: local } = this;
    const { data, stack } = this.layout;
    const isNearFrame = Math.abs(offset) < FRAME_REACH && offset % width === 0 && width <= 4;
    if (isNearFrame && this.frameBases.includes(base))
      return { local: this.frame(base), offset: AREA.stack + FRAME_REACH + offset };

    const onlyStack = touched === TOUCHED.stack;
    const range = onlyStack ? stack : data;
    body
      .push(this.cache.read(base, "bits"))
      .with(OP.add, offset - range.start)
      .set(local);
    if (onlyStack || touched === TOUCHED.data || stack.size === 0) {
      flow.bailIf(() => this.isOutside(local, range, width));
    } else {
      this.isOutside(local, data, width);
      flow.conditionally(() => {
        body
          .push(local)
          .with(OP.add, data.start - stack.start)
          .set(local);
        flow.bailIf(() => this.isOutside(local, stack, width));
        body
          .push(local)
          .with(OP.add, AREA.stack - AREA.data)
          .set(local);
      });
    }
    return { local, offset: onlyStack ? AREA.stack : AREA.data };
  }

  /** Leaves a store to the interpreter if it starts in one of the ranges. */
  guard(base: number, offset: number, ranges: readonly Range[]): void {
    for (const { start, size } of ranges) {
      const address = this.cache.read(base, "bits");
      this.flow.bailIf(() =>
        this.body
          .push(address)
          .with(OP.add, offset - start)
          .with(OP.ltU, size),
      );
    }
  }

  markWritten({ local, offset }: Place): void {
    this.body.push(local).with(OP.add, offset).with(OP.shrU, PAGE_SHIFT).push(1).access(OP.store8, AREA.written);
  }

  /** Checked once, until the register changes. */
  private frame(base: number): Local {
    const { cache } = this;
    const local = cache.localFor(base, "frame");
    if (cache.fresh.has(keyOf(base, "frame"))) return local;
    const frames = framesIn(this.layout.stack);
    this.body.push(cache.read(base, "bits")).with(OP.sub, frames.start).set(local);
    this.flow.bailIf(() => this.isOutside(local, frames, 4));
    cache.fresh.add(keyOf(base, "frame"));
    return local;
  }

  /** One test for both range and alignment: a mask, or a rotation that moves the low bits to the top. */
  private isOutside(offset: Local, { size }: Range, width: number): void {
    const { body } = this;
    if ((size & (size - 1)) === 0) body.push(offset).with(OP.and, -size | (width - 1));
    else
      body
        .push(offset)
        .with(OP.rotr, Math.log2(width))
        .with(OP.geU, size / width);
  }
}
