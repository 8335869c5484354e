// Which addresses start a routine. `jal` is often used as a plain jump, so only code that can return counts.
import type { Decoded } from "../isa/decode.js";
import { effectsOf } from "../isa/effects.js";
import { V0, ZERO } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";

const EXITS = [10, 17];
const MOST_SEARCHED = 2000;

export class Routines {
  private readonly called = new Set<number>();
  private readonly returning = new Map<number, boolean>();
  /** The general registers that the program names at all, as bits. */
  readonly mentioned: number = 0;

  constructor(private readonly machine: Machine) {
    const { text, labels, entry } = machine.program;
    for (const { global, address } of labels) if (global) this.called.add(address | 0);
    for (let i = 0; i < text.words.length; i++) {
      const decoded = machine.code.fetch((text.start + 4 * i) | 0);
      if (!decoded) continue;
      if (decoded.instruction?.name === "jal") this.called.add(decoded.target | 0);
      else this.mentioned |= (1 << decoded.rs) | (1 << decoded.rt) | (1 << decoded.rd);
    }
    this.called.delete(entry | 0);
    for (const { name, address } of labels) if (name === "main") this.called.delete(address | 0);
  }

  startsAt(address: number): boolean {
    return this.called.has(address) && this.canReturn(address);
  }

  canReturn(entry: number): boolean {
    let answer = this.returning.get(entry);
    if (answer === undefined) this.returning.set(entry, (answer = this.findReturn(entry)));
    return answer;
  }

  private findReturn(entry: number): boolean {
    const reached = new Set([entry]);
    for (const address of reached) {
      const decoded = this.machine.code.fetch(address);
      if (!decoded || this.isExit(decoded, address)) continue;
      const name = decoded.instruction?.name;
      if (name === "jr" || reached.size > MOST_SEARCHED) return true;
      const { transfer } = effectsOf(decoded);
      if (transfer && !transfer.links) reached.add(decoded.target | 0);
      if (name !== "j" && !(name === "bgez" && decoded.rs === ZERO)) reached.add((address + 4) | 0);
    }
    return false;
  }

  private isExit({ instruction }: Decoded, address: number): boolean {
    if (instruction?.name !== "syscall") return false;
    const setter = [4, 8, 12].map((back) => this.machine.code.fetch(address - back)).find((each) => each?.rt === V0);
    return setter?.rs === ZERO && EXITS.includes(setter.signed);
  }
}
