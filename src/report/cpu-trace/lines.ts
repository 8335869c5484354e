// The two forms of a trace: what Verilog test benches print, and JSON Lines.
import type { Decoded } from "../../isa/decode.js";
import { hexDigits } from "../../isa/hex.js";
import { slotName } from "../../isa/registers.js";
import { isVisible, type Executed, type TracedWrite } from "../../models/cpu-trace/recorder.js";
import type { Sites } from "../../models/sites.js";

/** Gives an instruction's lines, each with its end. */
export type TraceFormat = (executed: Executed) => string;

const BYTES = Array.from({ length: 256 }, (_, byte) => hexDigits(byte, 2));

/** `toString(16)` would take most of a traced run's time. */
function digitsOf(word: number): string {
  return BYTES[word >>> 24]! + BYTES[(word >> 16) & 0xff]! + BYTES[(word >> 8) & 0xff]! + BYTES[word & 0xff]!;
}

export function benchLine(address: number, { kind, place, value }: TracedWrite): string {
  const where = kind === "memory" ? `*${digitsOf(place)}` : `$${place < 10 ? " " : ""}${place}`;
  return `@${digitsOf(address)}: ${where} <= ${digitsOf(value)}`;
}

export function benchLines({ address, writes }: Executed): string {
  let text = "";
  for (const write of writes) if (isVisible(write)) text += `${benchLine(address, write)}\n`;
  return text;
}

export function jsonLines(sites: Sites): TraceFormat {
  // What is the same each time that an instruction runs.
  const fixed = new WeakMap<Decoded, string>();
  const describe = (address: number, decoded: Decoded): string => {
    const { instruction, file, line } = sites.describe(address, decoded.word);
    const text = JSON.stringify({ pc: address >>> 0, word: decoded.word >>> 0, instruction, file, line }).slice(1, -1);
    fixed.set(decoded, text);
    return text;
  };
  return ({ number, address, decoded, writes, failed }) => {
    const items = writes.map(({ kind, place, value }) =>
      kind === "memory"
        ? `{"address":${place >>> 0},"value":${value >>> 0}}`
        : `{"register":"${slotName(place)}","value":${value >>> 0}}`,
    );
    const known = fixed.get(decoded) ?? describe(address, decoded);
    return `{"step":${number},${known},"writes":[${items.join(",")}]${failed ? ',"exception":true' : ""}}\n`;
  };
}
