import { DIVISION_CODE } from "./convention.js";
import { effectsOf } from "./effects.js";
import { fieldBits, fieldMask, hasLabel, RS, SET_FLAG, TESTED_FLAG } from "./format.js";
import { cop0, cop1, cop1x, opcode, special, type Behaviour, type Fields, type Instruction } from "./instruction.js";
import { CONTROL_FLOW } from "./instructions/control.js";
import { CONTROL, FLAG, FLOAT, ZERO } from "./registers.js";
import { INSTRUCTIONS, RFE } from "./table.js";

interface Pattern {
  readonly instruction: Instruction;
  readonly fixed: number;
}

/** In table order, in which `nop` comes before the `sll` whose word it shares. */
const BY_OPCODE: Instruction[][] = Array.from({ length: 64 }, () => []);
for (const instruction of [...INSTRUCTIONS, RFE]) BY_OPCODE[instruction.bits >>> 26]!.push(instruction);

/** Each opcode's are made when it is first met. */
const PATTERNS = Array<readonly Pattern[] | undefined>(64).fill(undefined);

function instructionIn(word: number): Instruction | undefined {
  const patterns = (PATTERNS[word >>> 26] ??= BY_OPCODE[word >>> 26]!.map((instruction) => ({
    instruction,
    fixed: fixedBits(instruction),
  })));
  return patterns.find(({ instruction, fixed }) => (word & fixed) === instruction.bits)?.instruction;
}

/** The bits that tell this instruction from the others. */
export function fixedBits({ format, free = 0 }: Instruction): number {
  return format.reduce((mask, field) => mask & ~fieldMask(field), ~free);
}

const raiseReserved: Behaviour = (m) => m.raise("reserved");
const raiseOddDouble: Behaviour = (m) => m.raise("odd-double");

const BRANCH_OPCODES = BY_OPCODE.map((group) => group.some(({ format }) => hasLabel(format)));
const JUMP_REGISTER_MASK = opcode(0x3f) | 0x3e;

/** `jr` and `jalr`. */
export function jumpsToRegister(word: number): boolean {
  return (word & JUMP_REGISTER_MASK) === special(0x08);
}

/** A quick test that passes every branch, jump and call, and few other words. */
export function mayTransfer(word: number): boolean {
  return BRANCH_OPCODES[word >>> 26]! || jumpsToRegister(word);
}

/** The register of coprocessor 0 that an `mfc0` or an `mtc0` names. Undefined for any other word. */
export function controlSlotOf(word: number): number | undefined {
  return word >>> 24 === cop0(0) >>> 24 ? CONTROL + ((word >>> 11) & 31) : undefined;
}

/** `teq rs, $zero, 7`, which compilers put beside a division. */
export function isDivisorCheck({ word }: Decoded): boolean {
  return (word & ~fieldMask(RS)) === (special(0x34) | (DIVISION_CODE << 6));
}

/** The `break` that a compiler for MIPS I puts there instead. Its code is in the upper half. */
export function isDivisorBreak({ word }: Decoded): boolean {
  return word === (special(0x0d) | (DIVISION_CODE << 16));
}

/** `lwxc1` and its kin. */
function isIndexed(word: number): boolean {
  return (word & (opcode(0x3f) | 0x30)) === cop1x(0);
}

/** The opcode map gives loads and stores two rows each. `pref` lies among the loads, and the indexed ones apart. */
export function accessOf(word: number): "load" | "store" | undefined {
  if (isIndexed(word)) return (word & 0x3f) === 0x0f ? undefined : word & 0x08 ? "store" : "load";
  if (word >>> 31 === 0 || word >>> 26 === 0x33) return undefined;
  return word & (1 << 29) ? "store" : "load";
}

export function isTransfer({ instruction, word }: Decoded): boolean {
  return instruction !== undefined && (hasLabel(instruction.format) || jumpsToRegister(word));
}

/** Where the label of a branch or a jump at that address is. */
export function targetOf(word: number, address: number, isJump: boolean): number {
  const next = address + 4;
  return isJump ? (next & 0xf000_0000) | ((word << 6) >>> 4) : (next + ((word << 16) >> 14)) | 0;
}

/** The machine word at an address, taken apart. */
export class Decoded implements Fields {
  /** Undefined when the word is no instruction. */
  readonly instruction: Instruction | undefined;
  run: Behaviour;
  readonly rs: number;
  readonly rt: number;
  readonly rd: number;
  /** An address is `rs` plus `signed` plus `index`, which is `$zero` unless the word has it in place of an offset. */
  readonly signed: number;
  readonly index: number;
  readonly target: number;
  /** Whether the machine's tripwire is told when this runs. */
  hasTripwire = false;
  /** For a load on the R2000, the register whose value may arrive late. Otherwise `$zero`. */
  lateSlot: number = ZERO;
  /** Kept here by the R2000's load delay, which asks at every load. */
  slotsRead: readonly number[] | undefined = undefined;

  constructor(
    readonly word: number,
    address: number,
    target?: number,
  ) {
    this.rs = (word >>> 21) & 31;
    this.rt = (word >>> 16) & 31;
    this.rd = (word >>> 11) & 31;
    this.signed = isIndexed(word) ? 0 : (word << 16) >> 16;
    this.index = isIndexed(word) ? this.rt : ZERO;
    this.instruction = instructionIn(word);

    const format = this.instruction?.format ?? [];
    const hasOddDouble = format.some((field) => field.kind === "double" && fieldBits(field, word) % 2 === 1);
    this.run = hasOddDouble ? raiseOddDouble : (this.instruction?.run ?? raiseReserved);
    this.target = target ?? targetOf(word, address, format[0]?.kind === "jump");
  }

  /** For a word that this machine's processor does not know. */
  forbid(): void {
    this.run = raiseReserved;
  }

  /** For a machine that gives a real processor's results, and not MARS's. */
  followChip(): void {
    const { instruction } = this;
    if (instruction?.onChip && this.run === instruction.run) this.run = instruction.onChip;
  }

  get isStore(): boolean {
    return this.instruction !== undefined && accessOf(this.word) === "store";
  }
  get isLoad(): boolean {
    return this.instruction !== undefined && accessOf(this.word) === "load";
  }
  /** Not counting loads and stores. */
  get isFloatingPoint(): boolean {
    const group = this.word & opcode(0x3f);
    return group === cop1(0) || (group === cop1x(0) && !isIndexed(this.word));
  }
  /** Whether it is a call. Unlike `effectsOf`, this runs nothing. */
  get links(): boolean {
    return this.instruction !== undefined && CALLS.has(this.instruction);
  }
  get shamt(): number {
    return (this.word >>> 6) & 31;
  }
  get unsigned(): number {
    return this.word & 0xffff;
  }
  get fr(): number {
    return FLOAT + this.rs;
  }
  get fs(): number {
    return FLOAT + this.rd;
  }
  get ft(): number {
    return FLOAT + this.rt;
  }
  get fd(): number {
    return FLOAT + this.shamt;
  }
  get testedFlag(): number {
    return FLAG + fieldBits(TESTED_FLAG, this.word);
  }
  get setFlag(): number {
    return FLAG + fieldBits(SET_FLAG, this.word);
  }
}

// `effectsOf` runs a definition on objects. Once V8 has seen that, it makes slower code for the interpreter, which runs
// the same definition on numbers. But V8 ignores a function's first few calls, so the calls are found here, at once.
const CALLS = new Set(CONTROL_FLOW.filter(({ bits }) => effectsOf(new Decoded(bits, 0)).transfer?.kind === "call"));
