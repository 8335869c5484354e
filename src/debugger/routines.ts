// What can be told of a routine from its code alone.
import { hasLabel } from "../isa/format.js";
import { A0, A3, RA, SP } from "../isa/registers.js";
import type { Timeline } from "./timeline.js";

const MOST_INSTRUCTIONS = 20_000;

/** Each address that the routine can reach without calling, with the one before it on a shortest way there. */
export function bodyOf(timeline: Timeline, entry: number): Map<number, number | undefined> {
  const { code, program } = timeline.machine;
  const body = new Map<number, number | undefined>([[entry, undefined]]);
  for (const address of body.keys()) {
    const decoded = code.fetch(address);
    if (!decoded || body.size > MOST_INSTRUCTIONS) continue;
    const name = decoded.instruction?.name;
    const jumps = hasLabel(decoded.instruction?.format ?? []) && !timeline.effectsOf(decoded).transfer?.links;
    // A jump table's cases usually follow it, and a delay slot always does.
    const goesOn = program.delaySlots || !(name === "j" || name === "eret" || (name === "jr" && decoded.rs === RA));
    for (const next of [...(goesOn ? [address + 4] : []), ...(jumps ? [decoded.target] : [])]) {
      if (!body.has(next) && code.fetch(next)) body.set(next, address);
    }
  }
  return body;
}

function wayTo(body: ReadonlyMap<number, number | undefined>, address: number): number[] {
  const way: number[] = [];
  for (let at = body.get(address); at !== undefined; at = body.get(at)) way.push(at);
  return way.toReversed();
}

/** How many of `$a0` to `$a3` it takes: up to the last that it reads before setting it or calling. */
export function argumentCount(timeline: Timeline, entry: number): number {
  const overwritten = new Map<number | undefined, number>([[undefined, 0]]);
  let count = 0;
  for (const [address, previous] of bodyOf(timeline, entry)) {
    const decoded = timeline.machine.code.fetch(address);
    if (!decoded) continue;
    const { reads, writes, transfer, isSyscall } = timeline.effectsOf(decoded);
    let mask = overwritten.get(previous)!;
    // A syscall or another routine may be handed $a0 as it came.
    const used = [...reads.map(({ slot }) => slot), ...(isSyscall || transfer?.links ? [A0] : [])];
    for (const slot of used)
      if (slot >= A0 && slot <= A3 && !(mask & (1 << slot))) count = Math.max(count, slot - A0 + 1);
    for (const { slot } of writes) if (slot >= A0 && slot <= A3) mask |= 1 << slot;
    overwritten.set(address, transfer?.links ? -1 : mask);
  }
  return count;
}

/** The register stored at each offset from the routine's first `$sp`, on the way from its entry to `address`. */
export function savedRegisters(timeline: Timeline, entry: number, address: number): Map<number, number> {
  const saved = new Map<number, number>();
  const offsets = new Map([[SP, 0]]);
  for (const at of wayTo(bodyOf(timeline, entry), address)) {
    const decoded = timeline.machine.code.fetch(at)!;
    const { access, reads, writes } = timeline.effectsOf(decoded);
    const { rs, rt, signed, instruction } = decoded;
    if (access?.kind === "store" && offsets.has(rs)) saved.set((offsets.get(rs)! + signed) & ~3, reads[0]!.slot);

    const name = instruction?.name ?? "";
    const constant = /^addiu?$/.test(name)
      ? signed
      : (constantBefore(timeline, at, rt) ?? NaN) * (/^subu?$/.test(name) ? -1 : 1);
    const isMove = name === "addu" && rs === 0;
    const offset = isMove
      ? offsets.get(rt)
      : /^(?:addi?|sub)u?$/.test(name)
        ? (offsets.get(rs) ?? NaN) + constant
        : NaN;
    for (const { slot } of writes) {
      if (offset === undefined || Number.isNaN(offset)) offsets.delete(slot);
      else offsets.set(slot, offset);
    }
  }
  return saved;
}

/** The number that a pseudo-instruction such as `subu $sp, $sp, 32` has just put in a register. */
function constantBefore({ machine }: Timeline, address: number, slot: number): number | undefined {
  const [earlier, last] = [machine.code.fetch(address - 8), machine.code.fetch(address - 4)];
  if (last?.rt !== slot) return undefined;
  if (last.instruction?.name === "ori" && earlier?.instruction?.name === "lui")
    return (earlier.unsigned << 16) | last.unsigned;
  return /^addiu?$/.test(last.instruction?.name ?? "") && last.rs === 0 ? last.signed : undefined;
}
