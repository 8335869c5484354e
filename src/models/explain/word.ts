// All that there is to say of one machine instruction.
import { Decoded } from "../../isa/decode.js";
import { disassemble } from "../../isa/disassemble.js";
import { hasLabel, operandNumber, registerIn } from "../../isa/format.js";
import { hex } from "../../isa/hex.js";
import { registerName } from "../../isa/registers.js";
import { laterRevisionOf } from "../../isa/revisions.js";
import type { BitField } from "../bit-fields.js";
import { controlOf, type Control } from "./datapath.js";
import { fieldsOf, formatOf, type FormatName } from "./fields.js";

export interface ExplainedWord extends Control {
  readonly word: number;
  readonly address: number;
  readonly instruction: string;
  /** Its summary, with its own operands in it. */
  readonly does: string;
  /** The revision of the architecture that brought it. The R2000 has only MIPS I. */
  readonly revision: string | undefined;
  readonly format: FormatName;
  readonly fields: readonly BitField[];
}

export function explainWord(word: number, address: number, nameOf: (target: number) => string = hex): ExplainedWord {
  const decoded = new Decoded(word | 0, address);
  const isKnown = decoded.instruction !== undefined;
  return {
    word: word >>> 0,
    address: address >>> 0,
    instruction: disassemble(word | 0, address, nameOf),
    does: isKnown ? sentenceFor(decoded, nameOf) : "Not an instruction: running it raises an exception",
    revision: isKnown ? (laterRevisionOf(decoded)?.name ?? "MIPS I") : undefined,
    format: formatOf(decoded),
    fields: fieldsOf(decoded),
    ...(isKnown ? controlOf(decoded) : { signals: [], needs: undefined }),
  };
}

function sentenceFor(decoded: Decoded, nameOf: (target: number) => string): string {
  const { word, signed, rs, target } = decoded;
  const { format, summary } = decoded.instruction!;
  const operands = new Map(
    format.map((field) => {
      const slot = registerIn(field, word);
      const dollar = field.kind === "control" && field.name !== "c0" ? "$" : "";
      return [field.name, slot === undefined ? `${dollar}${operandNumber(field, word)}` : registerName(slot)];
    }),
  );
  // A word has its rd, even if the source left it to be $ra.
  const sentence = withOperands(summary.replace("rd or $ra", "rd"), operands);
  if (hasLabel(format)) {
    const label = nameOf(target >>> 0);
    return sentence.replace(/^Branch/, () => `Branch to ${label}`).replace(/a (?:label|routine)/, () => label);
  }
  if (!decoded.isLoad && !decoded.isStore) return sentence;
  const memory = `memory[${registerName(rs)} ${signed < 0 ? "-" : "+"} ${operands.get("index") ?? Math.abs(signed)}]`;
  const register = operands.get(format[0]!.name)!;
  return `${sentence}: ${decoded.isLoad ? `${register} = ${memory}` : `${memory} = ${register}`}`;
}

/** Puts operands in place of the names that a summary gives them. */
export function withOperands(summary: string, operands: ReadonlyMap<string, string>): string {
  return summary.replace(
    /\b(?:[rf][dst]|fr|u?imm(?:16)?|shamt|pos|size|c0|fcr|hwr)\b/g,
    (name) => operands.get(name) ?? name,
  );
}
