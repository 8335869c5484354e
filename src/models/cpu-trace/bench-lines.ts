// Reads what a test bench printed. A write may have anything before its `@`, and every other line is passed over.
import { looseRegisterSlot, ZERO } from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import type { TracedWrite } from "./recorder.js";

/** A number with an x or a z among its digits is undefined. The others are signed. */
export interface BenchWrite {
  readonly kind: TracedWrite["kind"];
  readonly address: number | undefined;
  readonly place: number | undefined;
  readonly value: number | undefined;
  /** Where it was printed, and how. */
  readonly line: number;
  readonly text: string;
}

const HEX = String.raw`\s*(?:0x(?=\w{8}\b))?([\da-fxz]{1,8})\s*`;
const WRITE = new RegExp(String.raw`@${HEX}:\s*(?:\$\s*(\w{1,4})\s*|\*${HEX})<=${HEX}(?!\w)`, "i");
const ATTEMPT = /@\s*\w+\s*:\s*[$*][^@]*=/;

const hexIn = (digits: string): number | undefined => (/[xz]/i.test(digits) ? undefined : parseInt(digits, 16) | 0);

/** Writes to `$0` are left out: some benches print them, and they do nothing. */
export function* benchWrites(lines: Iterable<string>): Generator<BenchWrite, void> {
  let line = 0;
  for (const printed of lines) {
    line++;
    const match = WRITE.exec(printed);
    if (!match && !ATTEMPT.test(printed)) continue;
    const text = printed.trim();
    const [, address = "", register, word = "", value = ""] = match ?? [];
    const place = register === undefined ? hexIn(word) : looseRegisterSlot(`$${register.replace(/^0(?=\d)/, "")}`);
    if (!match || (place === undefined && register !== undefined && !/^[xz]+$/i.test(register)))
      throw new Complaint(
        `line ${line} looks like a write, but cannot be read: ${quote(text)}`,
        "Print `@%h: $%d <= %h` for one of the 32 registers, and `@%h: *%h <= %h` for memory.",
      );
    const kind = register === undefined ? "memory" : "register";
    if (kind === "memory" || place !== ZERO)
      yield { kind, address: hexIn(address), place, value: hexIn(value), line, text };
  }
}
