// Finds a text's branches, jumps and calls. An executable has tens of thousands, and most never run, so this does not
// decode each one: what kind a word is depends only on its upper half, unless it jumps to a register.
import { isTransfer, jumpsToRegister, mayTransfer, targetOf, type Decoded } from "../isa/decode.js";
import type { CodeSegment, Program } from "../program/program.js";
import type { Fetch } from "./edges.js";

export const KIND = { known: 1, transfer: 2, call: 4, jump: 8, throughRegister: 16, skipsSlot: 32 } as const;

/** For a transfer through a register, or to where there is no instruction of this text. */
export const UNKNOWN = -1;

/** The three have an element for each transfer, in order. `from` and `to` are positions: indexes of words. */
export interface Transfers {
  readonly count: number;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly kinds: Uint8Array;
}

export function transfersIn({ farTargets }: Program, segment: CodeSegment, fetch: Fetch): Transfers {
  const { words, isInstruction } = segment;
  const [start, length] = [segment.start | 0, words.length];
  const hasFarTargets = farTargets.size > 0;
  const [from, to, kinds] = [new Int32Array(length), new Int32Array(length), new Uint8Array(length)];
  const byUpperHalf = new Uint8Array(1 << 16);
  const byWord = new Map<number, number>();
  let count = 0;
  for (let position = 0; position < length; position++) {
    const word = words[position]!;
    if (!mayTransfer(word) || isInstruction[position] === 0) continue;
    const address = (start + 4 * position) | 0;
    const isIndirect = jumpsToRegister(word);
    let kind = isIndirect ? (byWord.get(word) ?? 0) : byUpperHalf[word >>> 16]!;
    if (kind === 0) {
      kind = kindOf(fetch(address)!);
      if (isIndirect) byWord.set(word, kind);
      else byUpperHalf[word >>> 16] = kind;
    }
    if ((kind & KIND.transfer) === 0) continue;
    const target = hasFarTargets ? fetch(address)!.target : targetOf(word, address, (kind & KIND.jump) !== 0);
    const index = (target - start) >>> 2;
    from[count] = position;
    to[count] = !isIndirect && (target & 3) === 0 && index < length && isInstruction[index] ? index : UNKNOWN;
    kinds[count++] = kind;
  }
  return { count, from, to, kinds };
}

function kindOf(decoded: Decoded): number {
  if (!isTransfer(decoded)) return KIND.known;
  const isJump = decoded.instruction!.format[0]?.kind === "jump";
  const how = isJump ? KIND.jump : jumpsToRegister(decoded.word) ? KIND.throughRegister : 0;
  const skips = decoded.instruction!.skipsSlot ? KIND.skipsSlot : 0;
  return KIND.known | KIND.transfer | how | skips | (decoded.links ? KIND.call : 0);
}
