// The operators, such as `%got`, that make 16 bits out of an address.
import { quote } from "../../program/diagnostic.js";
import type { Assembly } from "../image/assembly.js";
import { isSigned16 } from "../forms/constants.js";
import { Refusal } from "../problems.js";
import { carriedHigh, signedLow } from "../syntax/arithmetic.js";
import type { Operand } from "../syntax/operands.js";
import type { Token } from "../syntax/token.js";
import { AS_EXECUTABLE } from "./library.js";
import type { Linker } from "./linker.js";

/** What `%lo` is added to. */
const page = (address: number): number => carriedHigh(address) << 16;

/** `operand` is what stands after the operator. */
export function relocated(operator: Token, operand: Operand, assembly: Assembly, linker: Linker): Operand {
  const { unresolved } = operand;
  const apply = operationOf(operator, unresolved?.labels[0], assembly, linker);
  if (!unresolved) return { ...operand, kind: "half", value: apply(operand.value) };
  const evaluate: typeof unresolved.evaluate = (addressOf) => apply(unresolved.evaluate(addressOf));
  const isIndirect = /^%(?:got|call)/i.test(operator.text);
  return { ...operand, kind: "half", unresolved: { labels: unresolved.labels, isIndirect, evaluate } };
}

function operationOf(
  operator: Token,
  label: Token | undefined,
  { symbols, scope, layout }: Assembly,
  linker: Linker,
): (address: number) => number {
  const entry = (address: number): number => linker.entryFor(address, operator);
  if (label && operator.text.startsWith("%call")) linker.called.add(label.text);
  switch (operator.text.toLowerCase()) {
    case "%hi":
      return carriedHigh;
    case "%lo":
    case "%got_ofst":
      return signedLow;
    case "%got":
      return (address) => entry(label && !symbols.find(scope, label)!.global ? page(address) : address);
    case "%got_page":
      return (address) => entry(page(address));
    case "%call16":
    case "%got_disp":
    case "%got_lo":
    case "%call_lo":
      return entry;
    // The whole table is within 16 bits of $gp.
    case "%got_hi":
    case "%call_hi":
      return () => 0;
    case "%gp_rel":
    case "%gprel":
      return (address) => {
        if (isSigned16(address - layout.globalPointer)) return address - layout.globalPointer;
        const hint = "Define it in `.sdata`, or compile with `-G0`.";
        throw new Refusal("out-of-range", label ?? operator, "this address is too far from $gp for `%gp_rel`", hint);
      };
  }
  if (/^%(?:tls|d?tprel|gottprel)/.test(operator.text))
    throw new Refusal("needs-c-library", operator, "a thread's own variables need the C library", AS_EXECUTABLE);
  const message = `${quote(operator.text)} is not an operator, as \`%hi\` and \`%lo\` are`;
  throw new Refusal("unknown-operator", operator, message);
}
