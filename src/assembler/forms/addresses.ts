// Pseudo-instructions that take an address in any of its shapes: `(r)`, `n`, `n(r)`, `label`, `label+n(r)` and so on.
import { AT, ZERO } from "../../isa/registers.js";
import { instructionNamed } from "../../isa/table.js";
import { carriedHigh } from "../syntax/arithmetic.js";
import type { Operand } from "../syntax/operands.js";
import { isSigned16, isUnsigned16, loadImmediate, loadWide } from "./constants.js";
import { pseudoForm, type FormOutput, type Form } from "./form.js";

interface Address {
  /** What stands before the brackets. */
  readonly shape: "nothing" | "number" | "label" | "labelSum";
  readonly offset: number;
  readonly base: number | undefined;
}

type AddressExpansion = (e: FormOutput, register: number, address: Address) => void;

function addressOf(operand: Operand): Address {
  const offset = operand.kind === "memory" ? operand.inner : operand;
  const base = operand.kind === "memory" ? operand.value : undefined;
  if (!offset) return { shape: "nothing", offset: 0, base };
  const shape = !offset.unresolved ? "number" : offset.kind === "label" ? "label" : "labelSum";
  return { shape, offset: offset.value, base };
}

function addressed(name: string, register: string, summary: string, expand: AddressExpansion): Form {
  return pseudoForm(name, `${register}, address`, summary, (e, operands) =>
    expand(e, operands[0]!.value, addressOf(operands[1]!)),
  );
}

/** The general way, in every dialect: the upper half in a scratch register, and the lower half in the instruction. */
export function accessFar(e: FormOutput, name: string, rt: number, offset: number, base?: number, scratch = AT): void {
  e.op("lui", scratch, carriedHigh(offset));
  if (base !== undefined) e.op("addu", scratch, scratch, base);
  e.op(name, rt, offset, scratch);
}

/** The R2000 moves a double a word at a time. */
function accessHalves(e: FormOutput, name: string, register: number, { shape, offset, base }: Address): void {
  const isDirect = (shape === "nothing" || shape === "number") && isSigned16(offset) && isSigned16(offset + 4);
  for (const half of [0, 1]) {
    if (isDirect) e.op(name, register + half, offset + 4 * half, base ?? ZERO);
    else accessFar(e, name, register + half, offset + 4 * half, base);
  }
}

function transfer(name: string, machineName = name): Form {
  const { format, summary } = instructionNamed(machineName);
  const isInteger = format[0]!.kind === "register";
  return addressed(name, format[0]!.name, summary, (e, register, address) => {
    const { shape, offset, base } = address;
    if (e.isa === "r2000" && name.endsWith(".d")) {
      accessHalves(e, machineName.replace("d", "w"), register, address);
    } else if (shape === "nothing" || (shape === "label" && e.compact)) {
      e.op(machineName, register, offset, base ?? ZERO);
    } else if (shape === "number" && isSigned16(offset) && base === undefined) {
      e.op(machineName, register, offset, ZERO);
    } else if (shape === "number" && isUnsigned16(offset) && isInteger) {
      e.op("ori", AT, ZERO, offset);
      if (base !== undefined) e.op("addu", AT, AT, base);
      e.op(machineName, register, 0, AT);
    } else {
      accessFar(e, machineName, register, offset, base);
    }
  });
}

/** One of the several accesses that make up an unaligned or double transfer, `extra` bytes along. */
function accessPart(e: FormOutput, name: string, register: number, address: Address, extra: number): void {
  const { shape, offset, base } = address;
  const isDirect = shape === "nothing" || (shape === "number" && isSigned16(offset) && extra === 0);
  if (isDirect && base !== undefined) e.op(name, register, offset + extra, base);
  else accessFar(e, name, register, offset + extra, base);
}

function unalignedWord(name: string, summary: string, left: string, right: string): Form {
  return addressed(name, "rt", summary, (e, rt, address) => {
    accessPart(e, left, rt, address, 3);
    accessPart(e, right, rt, address, 0);
  });
}

function unalignedHalf(name: string, summary: string, loadHigh: string): Form {
  return addressed(name, "rt", summary, (e, rt, address) => {
    accessPart(e, loadHigh, rt, address, 1);
    accessPart(e, "lbu", AT, address, 0);
    e.op("sll", rt, rt, 8);
    e.op("or", rt, rt, AT);
  });
}

function pair(name: string, summary: string, word: string, first = "rt+"): Form {
  return addressed(name, first, summary, (e, rt, address) => {
    accessPart(e, word, rt, address, 0);
    accessPart(e, word, (rt + 1) % 32, address, 4);
  });
}

function rotateByte(e: FormOutput, rt: number, towards: string, back: string): void {
  e.op(back, AT, rt, 24);
  e.op(towards, rt, rt, 8);
  e.op("or", rt, rt, AT);
}

const loadAddress: AddressExpansion = (e, rd, { shape, offset, base }) => {
  if (shape === "nothing" || (shape === "label" && e.compact)) return e.op("addi", rd, base ?? ZERO, offset);
  if (base === undefined) {
    if (shape === "number") loadImmediate(e, rd, offset);
    else loadWide(e, offset, rd);
    return;
  }
  if (shape === "number" && isUnsigned16(offset)) e.op("ori", AT, ZERO, offset);
  else loadWide(e, offset);
  e.op("add", rd, base, AT);
};

export const INTEGER_TRANSFERS = "lw lh lhu lb lbu sw sh sb ll sc lwl lwr swl swr".split(" ");
export const FLOAT_TRANSFERS = { "l.s": "lwc1", "l.d": "ldc1", "s.s": "swc1", "s.d": "sdc1" };

/** MARS refuses $ra as the first of two. Compilers save it so, for the sake of the first word alone. */
export const PAIRS_FROM_RA: readonly Form[] = [
  pair("ld", "With $ra as rt: load it, and skip the next word", "lw", "rt"),
  pair("sd", "With $ra as rt: store it, and then a zero", "sw", "rt"),
];

export const ADDRESS_FORMS: readonly Form[] = [
  addressed("la", "rd", "rd = the address itself, not what is stored there", loadAddress),
  ...INTEGER_TRANSFERS.map((name) => transfer(name)),
  ...Object.entries(FLOAT_TRANSFERS).flatMap(([alias, name]) => [transfer(name), transfer(alias, name)]),
  pair("ld", "Load two words, into rt and the next register", "lw"),
  pair("sd", "Store rt and the next register", "sw"),
  unalignedWord("ulw", "Load a word from any address", "lwl", "lwr"),
  unalignedWord("usw", "Store a word at any address", "swl", "swr"),
  unalignedHalf("ulh", "Load a halfword from any address, keeping its sign", "lb"),
  unalignedHalf("ulhu", "Load a halfword from any address, as 0 to 65535", "lbu"),
  addressed("ush", "rt", "Store a halfword at any address", (e, rt, address) => {
    accessPart(e, "sb", rt, address, 0);
    rotateByte(e, rt, "srl", "sll");
    accessPart(e, "sb", rt, address, 1);
    rotateByte(e, rt, "sll", "srl");
  }),
];
