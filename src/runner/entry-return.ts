// The return address of the entry routine. MARS starts $ra at 0, but so does every stack word that was never written,
// and a return through the wrong one would pass for a clean end. So a routine that may return gets an address of its own.
import { waysOut } from "../flow/edges.js";
import { jumpsToRegister, mayTransfer, type Decoded } from "../isa/decode.js";
import { effectsOf, isCopy, type Effects } from "../isa/effects.js";
import { A0, RA } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { contains } from "../program/layout.js";

// No layout has memory at these, and a program is unlikely to compute them.
export const ENTRY_RETURN = 0x003f_ffe0;
export const CALL_RETURN = 0x003f_fff0;

/** What to start $ra with. Undefined when the entry routine cannot return, so that it stays 0 as in MARS. */
export function entryReturnFor(machine: Machine): number | undefined {
  const { text, kernelText, layout } = machine.program;
  if (contains(layout.text, 0)) return ENTRY_RETURN;
  if (kernelText.words.length === 0 && !text.words.some(jumpsToRegister)) return undefined;
  const { isKept, isNumber } = usesOfFirstRa(machine);
  if (isNumber) return 0;
  // A handler can go on anywhere.
  return isKept || kernelText.words.length > 0 ? ENTRY_RETURN : undefined;
}

/**
 * Follows every path from the entry until $ra is overwritten, which is usually by the first call. Every run starts with
 * this, so unlike `FlowGraph` it decodes only the words that matter.
 */
function usesOfFirstRa({ program, code }: Machine): { isKept: boolean; isNumber: boolean } {
  const { start, words } = program.text;
  const uses = { isKept: false, isNumber: false };
  const decodeIfItMatters = (address: number): Decoded | undefined => {
    const word = words[(address - start) / 4] ?? 0;
    const mayNameRa = ((word >>> 21) & 31) === RA || ((word >>> 16) & 31) === RA || ((word >>> 11) & 31) === RA;
    return mayNameRa || mayTransfer(word) ? code.fetch(address) : undefined;
  };
  const note = (decoded: Decoded): Effects => {
    const effects = effectsOf(decoded);
    if (effects.transfer?.kind === "indirect") uses.isKept = true;
    else if (effects.reads.some(({ slot }) => slot === RA)) uses[keepsRa(effects) ? "isKept" : "isNumber"] = true;
    return effects;
  };
  const seen = new Uint8Array(words.length);
  const paths = [program.entry];
  for (const from of paths) {
    for (let address = from; seen[(address - start) / 4] === 0; address += 4) {
      seen[(address - start) / 4] = 1;
      const decoded = decodeIfItMatters(address);
      if (!decoded) continue;
      const effects = note(decoded);
      if (effects.happens === "always" && effects.writes.some(({ slot }) => slot === RA)) break;
      const { below, target } = waysOut(program, address, decoded, effects);
      if (target !== undefined) paths.push(target >>> 0);
      if (below !== undefined) continue;
      const inSlot = program.delaySlots && decodeIfItMatters(address + 4);
      if (inSlot) note(inSlot);
      break;
    }
  }
  return uses;
}

/** Whether an instruction that reads $ra only puts it somewhere safe. In $a0 it is about to be printed. */
function keepsRa(effects: Effects): boolean {
  const { writes, access, transfer } = effects;
  if (isCopy(effects)) return writes[0]!.slot !== A0 && writes[0]!.slot !== RA;
  return (access?.kind === "store" && access.width === 4) || transfer?.register === RA;
}
