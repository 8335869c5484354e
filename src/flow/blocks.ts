// A program's text as basic blocks: runs of instructions that are entered at the top and left at the bottom.
import type { Decoded } from "../isa/decode.js";
import type { Effects } from "../isa/effects.js";
import { RA } from "../isa/registers.js";
import { transferSize } from "../program/program.js";
import type { FlowGraph } from "./graph.js";

export interface Step {
  readonly address: number;
  readonly decoded: Decoded;
  readonly effects: Effects;
}

export class Block {
  /** A delay slot comes after its branch, as it does in the text. */
  readonly steps: Step[] = [];
  /** The branch, jump or call that ends it, or else its last instruction. */
  last!: Step;
  /** Whether the run can go on below it. A call is taken to return. */
  goesOn = false;
  /** Undefined if it does not go on, or if there is no instruction there. */
  below: Block | undefined;
  /** Where its branch or jump leads. */
  target: Block | undefined;
  /** What it calls, if that is known. */
  callee: Block | undefined;
  /** The blocks that lead here, other than by a call. */
  readonly before: Block[] = [];
  /** The blocks that call it. */
  readonly callers: Block[] = [];
  /** Some way from here reaches a `jr`, past only those calls that can return. `jal` to any other block is a plain jump. */
  canReturn = false;

  constructor(readonly start: number) {}
}

/** By their first address, in order. Every label starts a block, so that any can be taken as a routine. */
export function blocksOf(flow: FlowGraph): Map<number, Block> {
  const { text, labels, entry } = flow.program;
  const steps = new Map<number, Step>();
  const starts = new Set([entry | 0, ...flow.called, ...labels.map(({ address }) => address | 0)]);
  for (let index = 0; index < text.words.length; index++) {
    const address = (text.start + 4 * index) | 0;
    const decoded = flow.fetch(address);
    if (!decoded) continue;
    const effects = flow.effectsOf(decoded);
    if (!steps.has(address - 4)) starts.add(address);
    steps.set(address, { address, decoded, effects });
    if (effects.transfer?.kind === "jump") starts.add(decoded.target | 0);
    const { below } = flow.waysOut(address);
    const after = address + (effects.transfer ? transferSize(flow.program) : 4);
    if (effects.transfer || below === undefined || isFatal(flow, effects)) starts.add(after).add(below ?? after);
  }

  const blocks = new Map<number, Block>();
  for (const address of steps.keys()) if (starts.has(address)) blocks.set(address, new Block(address));
  for (const block of blocks.values()) {
    let last = steps.get(block.start)!;
    for (; ; last = steps.get(last.address + 4)!) {
      block.steps.push(last);
      if (last.effects.transfer || starts.has(last.address + 4) || !steps.has(last.address + 4)) break;
    }
    block.last = last;
    if (flow.withSlot(last.address).length > 1) block.steps.push(steps.get(last.address + 4)!);
    join(flow, block, blocks);
  }
  markReturning([...blocks.values()]);
  return blocks;
}

/** An exception that no handler comes back from. */
function isFatal({ program }: FlowGraph, { operations, happens }: Effects): boolean {
  return operations.includes("raise") && happens === "always" && program.kernelText.words.length === 0;
}

function join(flow: FlowGraph, block: Block, blocks: ReadonlyMap<number, Block>): void {
  const { address, effects } = block.last;
  const { transfer, happens } = effects;
  const { below, target } = flow.waysOut(address);
  if (happens !== "never") block.callee = blocks.get(flow.calleeAt(address) ?? NaN);
  // A call of a label that has nothing after it ends the run.
  const callsEnd =
    transfer?.kind === "call" && transfer.register === undefined && happens === "always" && !block.callee;
  block.goesOn = below !== undefined && !callsEnd && !isFatal(flow, effects);
  if (block.goesOn) block.below = blocks.get(below!);
  block.target = blocks.get(target ?? NaN);
  block.below?.before.push(block);
  block.target?.before.push(block);
  block.callee?.callers.push(block);
}

export function branches({ last: { effects } }: Block): boolean {
  return effects.transfer?.kind === "jump" && effects.happens === "sometimes";
}

/** `jalr $ra` goes back to the caller, as if by accident. */
export function callsRa({ last: { effects } }: Block): boolean {
  return effects.transfer?.kind === "call" && effects.transfer.register === RA;
}

function markReturning(blocks: readonly Block[]): void {
  const marked = blocks.filter((block) => block.last.effects.transfer?.kind === "indirect" || callsRa(block));
  for (const block of marked) block.canReturn = true;
  for (const block of marked) {
    for (const earlier of [...block.before, ...block.callers]) {
      if (earlier.canReturn || !onwardFrom(earlier).some(({ canReturn }) => canReturn)) continue;
      earlier.canReturn = true;
      marked.push(earlier);
    }
  }
}

/** What can come next in the same routine. That is what it calls, if the call cannot return. */
export function onwardFrom({ below, target, callee, last }: Block): Block[] {
  const jumps = callee !== undefined && !callee.canReturn;
  const onward = below && !(jumps && last.effects.happens === "always") ? [below] : [];
  if (target ?? jumps) onward.push(target ?? callee!);
  return onward;
}

/** The blocks that can be reached from `starts`, which are among them. */
export function reachedFrom(starts: Iterable<Block>, next: (block: Block) => Block[] = onwardFrom): Set<Block> {
  const reached = new Set(starts);
  for (const block of reached) for (const each of next(block)) reached.add(each);
  return reached;
}
