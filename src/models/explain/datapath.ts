// The control signals of Patterson and Hennessy's single-cycle datapath. The book builds it for lw, sw, beq, j and five
// R-format instructions; for the others, these are the usual extensions.
import type { Decoded } from "../../isa/decode.js";
import { effectsOf } from "../../isa/effects.js";
import { RA } from "../../isa/registers.js";
import { formatOf } from "./fields.js";

// prettier-ignore
const SIGNALS = ["RegDst", "ALUSrc", "MemtoReg", "RegWrite", "MemRead", "MemWrite", "Branch", "Jump", "ALUOp"] as const;
type SignalName = (typeof SIGNALS)[number];

export interface Signal {
  readonly name: SignalName | "ALUControl";
  /** Binary digits, or X where it makes no difference. */
  readonly value: string;
  readonly meaning: string;
}

export interface Control {
  /** Empty when the datapath has no part for the instruction. */
  readonly signals: readonly Signal[];
  /** What the book's datapath lacks for this instruction. */
  readonly needs: string | undefined;
}

const MEANINGS: Readonly<Record<SignalName, Readonly<Record<string, string>>>> = {
  RegDst: { 0: "the register to write is rt", 1: "the register to write is rd", 10: "the register to write is $ra" },
  ALUSrc: { 0: "the ALU's second input is rt", 1: "the ALU's second input is the immediate" },
  MemtoReg: {
    0: "the value to write is the ALU's",
    1: "the value to write is from memory",
    10: "the value to write is the return address",
  },
  RegWrite: { 0: "no register is written", 1: "a register is written" },
  MemRead: { 0: "memory is not read", 1: "memory is read" },
  MemWrite: { 0: "memory is not written", 1: "memory is written" },
  Branch: { 0: "not a branch", 1: "the PC takes the branch's target if the condition holds" },
  Jump: { 0: "not a jump", 1: "the PC takes the jump's target" },
  ALUOp: {
    "00": "the ALU adds",
    "01": "the ALU subtracts, to compare",
    10: "funct chooses the operation",
    11: "the opcode chooses the operation",
  },
};

/** In the order of `SIGNALS`. */
const ROWS = {
  register: "1 0 0 1 0 0 0 0 10",
  hiAndLo: "X 0 X 0 0 0 0 0 10",
  addImmediate: "0 1 0 1 0 0 0 0 00",
  immediate: "0 1 0 1 0 0 0 0 11",
  load: "0 1 1 1 1 0 0 0 00",
  store: "X 1 X 0 0 1 0 0 00",
  branch: "X 0 X 0 0 0 1 0 01",
  branchAndLink: "10 0 10 1 0 0 1 0 01",
  jump: "X X X 0 0 0 0 1 XX",
  jumpAndLink: "10 X 10 1 0 0 0 1 XX",
  jumpAndLinkRegister: "1 X 10 1 0 0 0 1 XX",
};

const ALU_CONTROL: readonly (readonly [names: RegExp, value: string, operation: string])[] = [
  [/^andi?$/, "0000", "and"],
  [/^ori?$/, "0001", "or"],
  [/^addi?u?$/, "0010", "add"],
  [/^subu?$/, "0110", "subtract"],
  [/^slti?$/, "0111", "set on less than"],
  [/^nor$/, "1100", "nor"],
];

const NEEDS: readonly (readonly [names: RegExp, needs: string])[] = [
  [/^(?:andi|ori|xori)$/, "a way to extend the immediate with zeros, and an ALUOp that defers to the opcode"],
  [/^(?:slti|sltiu)$/, "an ALUOp that defers to the opcode"],
  [/^lui$/, "a way to shift the immediate left by 16"],
  [/^(?:nop|s[lr][la]v?)$/, "a shifter"],
  [/^(?:xor|sltu|cl[oz])$/, "another ALU operation"],
  [/^(?:mul|div|madd|msub|m[ft](?:hi|lo))/, "a unit that multiplies and divides, with HI and LO"],
  [/^mov[nz]$/, "RegWrite to depend on a test of rt"],
  [/^(?:[ls][bh]u?|[ls]w[lr])$/, "a way to move part of a word"],
  [/^bne$/, "a way to branch when the ALU's Zero is 0"],
  [/^b..zal$/, "a test of the sign of rs, and third inputs to the RegDst and MemtoReg multiplexers"],
  [/^b..z$/, "a test of the sign of rs"],
  [/^jal$/, "third inputs to the RegDst and MemtoReg multiplexers"],
  [/^jr$/, "a path from rs to the PC"],
  [/^jalr$/, "a path from rs to the PC, and a third input to the MemtoReg multiplexer"],
];

export function controlOf(decoded: Decoded): Control {
  const { name, format } = decoded.instruction!;
  const isFloat = format.some(({ kind, name: field }) => kind === "single" || kind === "double" || field === "flag");
  if (isFloat) return { signals: [], needs: "a floating-point unit" };
  if (/^(?:t|syscall|break|eret|rfe|m[ft]c0)/.test(name))
    return { signals: [], needs: "coprocessor 0, for exceptions" };
  if (name === "ll" || name === "sc")
    return { signals: [], needs: "a way to tell whether another processor has stored" };

  const values = ROWS[rowOf(decoded)].split(" ");
  const signals: Signal[] = SIGNALS.map((signal, i) => ({
    name: signal,
    value: values[i]!,
    meaning: MEANINGS[signal][values[i]!] ?? "makes no difference",
  }));
  const operation = { "00": "add", "01": "sub" }[values.at(-1)!] ?? name;
  const [, value, meaning] = ALU_CONTROL.find(([names]) => names.test(operation)) ?? [];
  if (value && meaning) signals.push({ name: "ALUControl", value, meaning });
  return { signals, needs: NEEDS.find(([names]) => names.test(name))?.[1] };
}

function rowOf(decoded: Decoded): keyof typeof ROWS {
  const { name, format } = decoded.instruction!;
  const { access, transfer, writes } = effectsOf(decoded);
  if (access) return access.kind;
  if (format.at(-1)?.kind === "branch") return transfer!.links ? "branchAndLink" : "branch";
  if (transfer) return !transfer.links ? "jump" : name === "jal" ? "jumpAndLink" : "jumpAndLinkRegister";
  if (formatOf(decoded) === "I") return name.startsWith("add") ? "addImmediate" : "immediate";
  return name === "nop" || writes.some(({ slot }) => slot <= RA) ? "register" : "hiAndLo";
}
