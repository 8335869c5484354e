// Lists of values with commas between them, as `call`, `printf` and `find` take. A value may be a string.
import { characterCode } from "../assembler/syntax/literals.js";
import { Complaint } from "../program/complaint.js";

export const STRING = /"(?:\\.|[^"\\])*"/;
const PIECE = new RegExp(`${STRING.source}|'(?:\\\\.|[^'\\\\])+'|.`, "gs");

/** As between the outer brackets of `f(1) + f(2)`, which do not pair with each other. */
export function closesEarly(inside: string): boolean {
  let depth = 0;
  return (inside.match(PIECE) ?? []).some((piece) => (depth += Number(piece === "(") - Number(piece === ")")) < 0);
}

export function splitOperands(text: string): string[] {
  const operands = [""];
  let depth = 0;
  for (const piece of text.match(PIECE) ?? []) {
    if (piece === '"') throw new Complaint("a string lacks its closing quote");
    depth += Number(piece === "(" || piece === "[") - Number(piece === ")" || piece === "]");
    if (piece === "," && depth === 0) operands.push("");
    else operands[operands.length - 1] += piece;
  }
  return text.trim() === "" ? [] : operands.map((operand) => operand.trim());
}

export function withEscapesRead(text: string): string {
  return text.replace(/\\(?:([0-3]?[0-7]{1,2})|x([\da-fA-F]{1,2})|.)/gs, (escape, octal?: string, hex?: string) => {
    const code = octal ? parseInt(octal, 8) : hex ? parseInt(hex, 16) : characterCode(escape);
    return code === undefined ? escape.slice(1) : String.fromCharCode(code);
  });
}

/** Undefined unless the operand is one string in quotes. */
export function stringIn(operand: string): string | undefined {
  return STRING.exec(operand)?.[0] === operand ? withEscapesRead(operand.slice(1, -1)) : undefined;
}
