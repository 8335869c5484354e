// The words for a passage: what its wires carry, what its signals are, and what the drawing leaves out.
import { hex } from "../../isa/hex.js";
import type { Passage, RegisterValue } from "../../models/datapath/passage.js";
import type { WireValue } from "../../models/datapath/wires.js";
import type { Signal } from "../../models/explain/datapath.js";
import { listOf } from "../../program/diagnostic.js";

/** A wire has room for a word in hexadecimal. */
const LONGEST = 10;
const SIGNS: Readonly<Record<string, string>> = { add: "+", sub: "-", and: "&", or: "|", xor: "^", slt: "<" };

const isSmall = (value: number): boolean => value >= -0x8000 && value < 1_000_000;

/** Small numbers are in decimal. Without a value, a wire says what it would carry. */
export function shown(value: WireValue, otherwise = "?"): string {
  return value === undefined ? otherwise : isSmall(value) ? String(value) : hex(value);
}

export function shownAddress(value: WireValue, otherwise = "?"): string {
  return value === undefined ? otherwise : hex(value);
}

export function registerLabel(operand: RegisterValue | undefined): string | undefined {
  return operand && shown(operand.value, operand.name);
}

/** Undefined if nothing uses the result. */
export function resultLabel(passage: Passage): string | undefined {
  const { alu, access, write, rs, rt, immediate } = passage;
  if (!alu || (!access && write?.from !== "alu")) return undefined;
  const added = alu.operation === "add" ? ((immediate ?? rt)?.value ?? 0) : 0;
  const [sign, second] =
    added < 0 && isSmall(added)
      ? ["-", shown(-added)]
      : [SIGNS[alu.operation], immediate ? shown(immediate.value) : registerLabel(rt)];
  const formula = sign && rs && second ? `${registerLabel(rs)} ${sign} ${second}` : "";
  const fitting = [formula, formula.replaceAll(" ", "")].find((text) => text && text.length <= LONGEST);
  return access ? shownAddress(alu.result, fitting ?? "address") : shown(alu.result, fitting ?? "result");
}

export function writeLabel(passage: Passage): string | undefined {
  const { write } = passage;
  if (write?.from === "link") return shownAddress(write.value);
  return write?.from === "memory" ? shown(write.value, "loaded") : write && resultLabel(passage);
}

/** As `explain` gives it, except that a write or an access which does not happen is not enabled. */
export function signalOf(passage: Passage | undefined, name: Signal["name"]): string | undefined {
  const value = passage?.signals.find((signal) => signal.name === name)?.value;
  if (value !== "1" || !passage) return value;
  const isOff =
    name === "RegWrite"
      ? !passage.write && passage.word !== 0
      : name.startsWith("Mem") && name !== "MemtoReg" && passage.fault;
  return isOff ? "0" : value;
}

/** The second input of the ALU, by its number at the ALUSrc multiplexer. */
export function secondInput({ alu, immediate, rt, transfer }: Passage): "0" | "1" | undefined {
  return !alu ? undefined : immediate && !transfer ? "1" : rt ? "0" : undefined;
}

/** What is so of this instruction in either drawing, and cannot be seen in it. */
export function remarksOn(passage: Passage): string[] {
  const { lacks, fault, hiAndLo, access, write, test, transfer, word, isLate } = passage;
  if (lacks) return [`Not drawn: this instruction needs ${lacks}, so only its fetch is shown.`];
  const written = hiAndLo?.map(
    ({ name, value }) => `${name.slice(1).toUpperCase()}${value === undefined ? "" : ` = ${shown(value)}`}`,
  );
  const size = access?.width === 1 ? "byte" : "halfword";
  const isWhole = access?.width === 4 && !access.isPartial;
  return [
    word === 0 && "This word is a shift of $zero into $zero, so nothing changes.",
    fault === "overflow" && "The result overflows, so nothing is written. Not drawn: the exception that follows.",
    fault === "address" && "That address cannot be used, so nothing moves. Not drawn: the exception that follows.",
    written &&
      `Not drawn: HI and LO, which the ALU holds here.${written.length > 0 ? ` It writes ${listOf(written, "and")}.` : ""}`,
    access?.isPartial && "Not drawn: the merging of some bytes of the word with the rest of it.",
    access &&
      !isWhole &&
      !access.isPartial &&
      !fault &&
      (access.kind === "load" ? `Memory gives one ${size}, extended to 32 bits.` : `Only the low ${size} is stored.`),
    test === "assumed" && !hiAndLo && "With no run to tell, it is drawn as if its test holds.",
    test === "fails" && !transfer && !hiAndLo && "Its test of rt fails, so no register is written.",
    write?.slot === 0 && "A write to $zero changes nothing.",
    isLate && "On the R2000, the next instruction still sees the register's old value.",
  ].filter((remark) => typeof remark === "string");
}
