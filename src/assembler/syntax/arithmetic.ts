// Works out the arithmetic in an operand. It wraps round at 32 bits, as the machine's does. GNU as differs: it has 64 bits,
// in which 0x80000000 is positive, and does not bind operators as C and our grammar do.
import { quote } from "../../program/diagnostic.js";
import { Refusal } from "../problems.js";
import type { Token } from "./token.js";
import type { Expression } from "./tree.js";

const OPERATORS: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<<": (a, b) => a << (b & 31n),
  ">>": (a, b) => a >> (b & 31n),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
};

const GNU_OPERATORS: typeof OPERATORS = {
  ...OPERATORS,
  "<<": (a, b) => (isShift(b) ? a << b : 0n),
  ">>": (a, b) => (isShift(b) ? BigInt.asUintN(64, a) >> b : 0n),
};

export const wordOf = (value: bigint): number => Number(BigInt.asIntN(32, value));
export const signedLow = (value: number): number => (value << 16) >> 16;
/** The upper half that goes with a sign-extended lower half. */
export const carriedHigh = (value: number): number => (value + 0x8000) >>> 16;

/** `valueOf` is given each name, number and character. */
export function calculate(
  tree: Expression,
  tokenAt: (at: number) => Token,
  valueOf: (atom: Token) => number,
  isGnu: boolean,
): bigint {
  const token = tokenAt(tree.at);
  const bits = isGnu ? 64 : 32;
  const part = (inner: Expression): bigint => calculate(inner, tokenAt, valueOf, isGnu);
  switch (tree.type) {
    case "atom":
      return BigInt(isGnu ? valueOf(token) : valueOf(token) | 0);
    case "unary": {
      const value = part(tree.operand);
      return BigInt.asIntN(bits, token.text === "-" ? -value : token.text === "~" ? ~value : value);
    }
    case "half": {
      const halfOf = token.text.toLowerCase() === "%hi" ? carriedHigh : signedLow;
      return BigInt(halfOf(wordOf(part(tree.operand))));
    }
    case "binary": {
      if (isGnu) requireBrackets(tree, tokenAt);
      const [left, right] = [part(tree.left), part(tree.right)];
      if (right === 0n && "/%".includes(token.text)) throw new Refusal("bad-operand", token, "this divides by zero");
      return BigInt.asIntN(bits, (isGnu ? GNU_OPERATORS : OPERATORS)[token.text]!(left, right));
    }
  }
}

const isShift = (count: bigint): boolean => count >= 0n && count < 64n;
const gnuRank = (operator: string): number => ("+-".includes(operator) ? 0 : "&|^".includes(operator) ? 1 : 2);

/** Refuses an operation whose parts GNU as would group in another way. A `gnu` program may have files written for either. */
function requireBrackets(tree: Expression & { type: "binary" }, tokenAt: (at: number) => Token): void {
  const outer = tokenAt(tree.at);
  for (const part of [tree.left, tree.right]) {
    if (part.type !== "binary" || part.first !== part.left.first) continue;
    const inner = tokenAt(part.at).text;
    if (gnuRank(inner) >= gnuRank(outer.text) + Number(part === tree.right)) continue;
    const message = `GNU as and C disagree on whether ${quote(outer.text)} or ${quote(inner)} is worked out first`;
    throw new Refusal("needs-brackets", outer, message, "Put brackets round the part that comes first.");
  }
}
