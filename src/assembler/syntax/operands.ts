// Gives parsed operands their values. One that names a label keeps its expression, to be worked out when linking.
import { FLOAT, looseRegisterSlot, registerName, registerSlot } from "../../isa/registers.js";
import { quote } from "../../program/diagnostic.js";
import { joinSpans, textOf, type Span } from "../../program/source.js";
import { Refusal, type Problems } from "../problems.js";
import { calculate, wordOf } from "./arithmetic.js";
import { integerOf, numberedRegisterSlot, realOf, shortDecimalOf } from "./literals.js";
import { Parser } from "./parser.js";
import type { Signs } from "./terminals.js";
import type { Token } from "./token.js";
import type { Expression, OperandTree } from "./tree.js";

export type OperandKind =
  | "register"
  | "floatRegister"
  | "integer"
  | "real"
  | "string"
  | "label"
  /** Arithmetic on a label, such as `table+4`. */
  | "labelSum"
  /** `%hi` or `%lo` of something. */
  | "half"
  | "memory"
  | "repeat";

export interface Operand {
  readonly kind: OperandKind;
  /** A register's number, an integer, a memory operand's base, or a repeat's count. Linking fills in a label's. */
  value: number;
  /** A number as it was written, not cut down to 32 bits. */
  readonly exact: number;
  /** A memory operand's offset, or the value that is repeated. */
  readonly inner: Operand | undefined;
  readonly unresolved: Unresolved | undefined;
  /** Whether its labels were known when its statement was first written. */
  isEarly: boolean;
  readonly first: Token;
  readonly last: Token;
}

export interface Unresolved {
  readonly labels: readonly Token[];
  /** The value is not made from the label's address, but says where that is kept. */
  readonly isIndirect?: boolean;
  evaluate(addressOf: (label: Token) => number): number;
}

/** By far the commonest case, and one that a large program holds many of. */
class LoneLabel implements Unresolved {
  constructor(private readonly label: Token) {}

  get labels(): readonly Token[] {
    return [this.label];
  }

  evaluate(addressOf: (label: Token) => number): number {
    return addressOf(this.label) | 0;
  }
}

export function spanOf({ first, last }: Operand): Span {
  return joinSpans(first, last);
}

/** The operand as it was written, or as the `.eqv` name stands for it. */
export function quoteOperand(operand: Operand): string {
  return quote(operand.first === operand.last ? operand.first.text : textOf(spanOf(operand)));
}

export class OperandReader {
  private readonly parser = new Parser();

  constructor(
    private readonly problems: Problems,
    private readonly constantOf: (name: string) => number | undefined,
  ) {}

  read(tokens: readonly Token[], start: number, hasHead: boolean, signs: Signs): Operand[] {
    return this.parser.parse(tokens, start, hasHead, signs, this.build);
  }

  private readonly build = (tree: OperandTree, tokens: readonly Token[], origin: number): Operand => {
    const first = tokens[origin + tree.first]!;
    const last = tokens[origin + tree.last]!;
    switch (tree.type) {
      case "register": {
        const slot = this.slotOf(first);
        return operandOf(slot < FLOAT ? "register" : "floatRegister", slot % FLOAT, first, last);
      }
      case "string":
        return operandOf("string", 0, first, last);
      case "memory": {
        const base = tokens[origin + tree.base]!;
        const slot = this.slotOf(base);
        if (slot >= FLOAT) throw new Refusal("bad-operand", base, "a floating-point register cannot hold an address");
        return operandOf("memory", slot, first, last, 0, tree.offset && this.build(tree.offset, tokens, origin));
      }
      case "repeat": {
        const count = this.build(tree.count, tokens, origin);
        if (count.kind === "integer" && count.value > 0) {
          return operandOf("repeat", count.value, first, last, 0, this.build(tree.value, tokens, origin));
        }
        throw new Refusal("bad-count", spanOf(count), "the count after the colon must be a whole number, 1 or more");
      }
      default:
        return this.literal(tree, tokens, origin) ?? this.expression(tree, tokens, origin);
    }
  };

  private slotOf(token: Token): number {
    const exact = registerSlot(token.text);
    if (exact !== undefined) return exact;
    const numbered = numberedRegisterSlot(token.text);
    if (numbered !== undefined) {
      const name = quote(registerName(numbered));
      const hint = `If that is meant, write ${name}. A register's name has no space in it.`;
      this.problems.doubt("odd-register", token, `${quote(token.text)} is read as ${name}, as in MARS`, hint);
      return numbered;
    }
    const slot = looseRegisterSlot(token.text)!;
    this.problems.uses("registerSpelling", token, `Write ${quote(registerName(slot))}.`);
    return slot;
  }

  /** A number with at most a sign, which is the only place for a real. */
  private literal(tree: Expression, tokens: readonly Token[], origin: number): Operand | undefined {
    if (!isSignedAtom(tree, tokens, origin)) return undefined;
    const first = tokens[origin + tree.first]!;
    const last = tokens[origin + tree.last]!;
    if (last.kind === "name") return undefined;
    const sign = first.text === "-" ? -1 : 1;
    const short = shortDecimalOf(last.text);
    if (short > 0 || (short === 0 && sign > 0)) return operandOf("integer", sign * short, first, last);
    const integer = integerOf(last, this.problems);
    const exact = sign * (realOf(last) ?? integer!);
    const isInteger = integer !== undefined && exact >= -0x8000_0000;
    return operandOf(isInteger ? "integer" : "real", isInteger ? (sign * integer) | 0 : 0, first, last, exact);
  }

  private expression(tree: Expression, tokens: readonly Token[], origin: number): Operand {
    const first = tokens[origin + tree.first]!;
    const last = tokens[origin + tree.last]!;
    if (first === last && this.constantOf(first.text) === undefined) {
      return operandOf("label", 0, first, last, 0, undefined, new LoneLabel(first));
    }
    if (tree.type === "half") this.problems.uses("halves", first, "Use `la`.");
    else if (first !== last && !isLabelPlusNumber(tree, tokens, origin))
      this.problems.uses("expression", joinSpans(first, last));
    return this.calculation(tree, tokens.slice(origin + tree.first, origin + tree.last + 1));
  }

  /** `own` are the expression's tokens alone, because a waiting operand must not keep a whole line alive. */
  private calculation(tree: Expression, own: readonly Token[]): Operand {
    const [first, last] = [own[0]!, own.at(-1)!];
    const constants = own.map((token) => (token.kind === "name" ? this.constantOf(token.text) : undefined));
    const labels = own.filter((token, i) => token.kind === "name" && constants[i] === undefined);
    const tokenAt = (at: number): Token => own[at - tree.first]!;
    const worked = (addressOf: (label: Token) => number): bigint => {
      const valueOf = (atom: Token): number =>
        atom.kind === "name" ? (constants[own.indexOf(atom)] ?? addressOf(atom) >>> 0) : this.wholeNumber(atom);
      return calculate(tree, tokenAt, valueOf, this.problems.dialect.gnuLanguage);
    };

    if (labels.length > 0) {
      const kind = tree.type === "half" ? "half" : tree.type === "atom" ? "label" : "labelSum";
      return operandOf(kind, 0, first, last, 0, undefined, {
        labels,
        evaluate: (addressOf) => wordOf(worked(addressOf)),
      });
    }
    const value = worked(() => 0);
    return operandOf(tree.type === "half" ? "half" : "integer", wordOf(value), first, last, Number(value));
  }

  private wholeNumber(token: Token): number {
    const value = integerOf(token, this.problems);
    if (value !== undefined) return value;
    throw new Refusal("bad-operand", token, "arithmetic in an operand works on whole numbers only");
  }
}

/** An integer with all of its bits, unless it has too many to be kept exactly. */
export function wideValueOf({ exact, value }: Operand): number {
  return Number.isSafeInteger(exact) ? exact : value;
}

function isSignedAtom(tree: Expression, tokens: readonly Token[], origin: number): boolean {
  if (tree.first === tree.last) return true;
  const signed = tree.type === "unary" && tree.last === tree.first + 1;
  return signed && tokens[origin + tree.at]!.text !== "~" && tokens[origin + tree.last]!.gap === "none";
}

function isLabelPlusNumber(tree: Expression, tokens: readonly Token[], origin: number): boolean {
  if (tree.type !== "binary" || tree.at !== tree.first + 1 || tokens[origin + tree.at]!.text !== "+") return false;
  const isName = (at: number): boolean => tokens[origin + at]!.kind === "name";
  return isName(tree.first) && isSignedAtom(tree.right, tokens, origin) && !isName(tree.last);
}

function operandOf(
  kind: OperandKind,
  value: number,
  first: Token,
  last: Token,
  exact = value,
  inner?: Operand,
  unresolved?: Unresolved,
): Operand {
  return { kind, value, exact, inner, unresolved, isEarly: false, first, last };
}

export function warnIfWrapped(operand: Operand, problems: Problems): void {
  if (operand.kind !== "integer" || operand.exact <= 0xffff_ffff) return;
  const message = `${quoteOperand(operand)} does not fit in 32 bits, and becomes ${operand.value}`;
  problems.doubt("truncated", spanOf(operand), message);
}
