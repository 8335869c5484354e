// The control signals of Patterson and Hennessy's single-cycle datapath. The book builds it for lw, sw, beq, j and five
// R-format instructions; for the others, these are the usual extensions.
import type { Decoded } from "../../isa/decode.js";
import { effectsOf, type Effects } from "../../isa/effects.js";
import { HI, LO, RA } from "../../isa/registers.js";
import { COP0, formatOf } from "./fields.js";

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
  registerToRt: "0 0 0 1 0 0 0 0 10",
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

/** By the operations in an instruction's definition. */
const ALU_CONTROL: Readonly<Record<string, readonly [value: string, meaning: string]>> = {
  and: ["0000", "and"],
  or: ["0001", "or"],
  add: ["0010", "add"],
  subtract: ["0110", "subtract"],
  less: ["0111", "set on less than"],
  "or,xor": ["1100", "nor"],
};

/** The opcodes from here on load and store for a coprocessor. Those of coprocessor 0 became `ll` and `sc`. */
const COPROCESSOR_ACCESSES = 0x30;

export function controlOf(decoded: Decoded): Control {
  const effects = effectsOf(decoded);
  const { operations, isSyscall } = effects;
  const opcode = decoded.word >>> 26;
  const { format, notInMars } = decoded.instruction!;
  const namesReal = format.some(({ kind, name }) => kind === "single" || kind === "double" || name === "flag");
  if (decoded.isFloatingPoint || namesReal) return { signals: [], needs: "a floating-point unit" };
  if (isSyscall) return { signals: [], needs: "a way to call the operating system" };
  if (opcode === COP0 || operations.includes("raise")) return { signals: [], needs: "coprocessor 0, for exceptions" };
  if (notInMars && !effects.transfer && operations.length === 0)
    return { signals: [], needs: "caches, or other processors, to be of any use" };
  if (opcode >= COPROCESSOR_ACCESSES)
    return { signals: [], needs: "a way to tell whether another processor has stored" };

  const values = ROWS[rowOf(decoded, effects)].split(" ");
  const signals: Signal[] = SIGNALS.map((signal, i) => ({
    name: signal,
    value: values[i]!,
    meaning: MEANINGS[signal][values[i]!] ?? "makes no difference",
  }));
  const [value, meaning] = ALU_CONTROL[{ "00": "add", "01": "subtract" }[values.at(-1)!] ?? operations.join()] ?? [];
  if (value && meaning) signals.push({ name: "ALUControl", value, meaning });
  return { signals, needs: effects.transfer ? needsOfTransfer(effects) : needsOf(decoded, effects) };
}

function rowOf(decoded: Decoded, { access, transfer, writes, operations }: Effects): keyof typeof ROWS {
  const isCall = transfer?.kind === "call";
  if (access) return access.kind;
  if (transfer && formatOf(decoded) === "I") return isCall ? "branchAndLink" : "branch";
  if (transfer) return !isCall ? "jump" : transfer.register === undefined ? "jumpAndLink" : "jumpAndLinkRegister";
  if (formatOf(decoded) === "I") return operations[0] === "add" ? "addImmediate" : "immediate";
  if (decoded.instruction!.format[0]?.name === "rt") return "registerToRt";
  return writes.every(({ slot }) => slot > RA) && writes.length > 0 ? "hiAndLo" : "register";
}

function needsOfTransfer({ transfer, operations: [test] }: Effects): string | undefined {
  const isCall = transfer!.kind === "call";
  const inputs = "third inputs to the RegDst and MemtoReg multiplexers";
  if (transfer!.register !== undefined)
    return `a path from rs to the PC${isCall ? ", and a third input to the MemtoReg multiplexer" : ""}`;
  if (test === "notEqual") return "a way to branch when the ALU's Zero is 0";
  if (test === "less") return `a test of the sign of rs${isCall ? `, and ${inputs}` : ""}`;
  return isCall ? inputs : undefined;
}

function needsOf(decoded: Decoded, { access, operations, reads, writes }: Effects): string | undefined {
  if (access) return access.width < 4 || access.side ? "a way to move part of a word" : undefined;
  if ([...reads, ...writes].some(({ slot }) => slot === HI || slot === LO))
    return "a unit that multiplies and divides, with HI and LO";
  // The word of `nop` is a shift.
  const shifts = decoded.word === 0 || operations[0] === "shiftLeft" || operations[0] === "shiftRight";
  if (formatOf(decoded) !== "I") {
    if (operations.includes("when")) return "RegWrite to depend on a test of rt";
    return shifts ? "a shifter" : ALU_CONTROL[operations.join()] ? undefined : "another ALU operation";
  }
  if (shifts) return "a way to shift the immediate left by 16";
  if (decoded.instruction!.format.at(-1)!.kind === "unsigned")
    return "a way to extend the immediate with zeros, and an ALUOp that defers to the opcode";
  return operations[0] === "add" ? undefined : "an ALUOp that defers to the opcode";
}
