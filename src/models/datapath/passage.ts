// One instruction's way through the datapath, as plain data: the inputs that it uses, and the value on each.
import { Decoded } from "../../isa/decode.js";
import { constantTerm, effectsOf, slotsOf } from "../../isa/effects.js";
import { HI, LO, RA, slotName, ZERO } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import { contains } from "../../program/layout.js";
import { transferSize } from "../../program/program.js";
import type { Signal } from "../explain/datapath.js";
import { explainWord } from "../explain/word.js";
import { Undrawn, Wires, type MemoryAccess, type WireInputs, type WireValue } from "./wires.js";

export interface RegisterValue {
  readonly slot: number;
  readonly name: string;
  readonly value: WireValue;
}

export interface DrawnTransfer {
  readonly kind: "branch" | "jump" | "register";
  readonly target: WireValue;
  readonly isTaken: boolean;
  /** What a branch asks of the ALU. */
  readonly flag: "Zero" | "NotZero" | "SignTest" | undefined;
}

export interface Passage {
  readonly address: number;
  readonly word: number;
  readonly instruction: string;
  readonly does: string;
  readonly signals: readonly Signal[];
  /** What the drawing lacks for it. It is then only fetched, and all from `rs` on is absent. */
  readonly lacks?: string | undefined;
  /** The general register that it writes by a way that is not drawn, with what that held before. */
  readonly undrawnWrite?: { readonly slot: number; readonly before: WireValue } | undefined;
  /** Unless it may go elsewhere by a way that is not drawn. */
  readonly next: WireValue;
  /** `pending` is the target of the jump in whose delay slot it is. */
  readonly delaySlots?: { readonly pending: WireValue; readonly skips: boolean } | undefined;
  readonly rs?: RegisterValue | undefined;
  readonly rt?: RegisterValue | undefined;
  readonly immediate?: { readonly value: number; readonly isSigned: boolean } | undefined;
  readonly shamt?: number | undefined;
  /** `result` goes unused by a branch. */
  readonly alu?: { readonly operation: string; readonly result: WireValue } | undefined;
  readonly access?: MemoryAccess | undefined;
  /** Of a general register. One to `$zero` is listed, though it changes nothing. */
  readonly write?:
    (RegisterValue & { readonly before: WireValue; readonly from: "alu" | "memory" | "link" }) | undefined;
  /** Present if it reads or writes either. It lists the writes. */
  readonly hiAndLo?: readonly RegisterValue[] | undefined;
  readonly transfer?: DrawnTransfer | undefined;
  /** It depends on a test, which failed, or could not be worked out and is taken to hold. */
  readonly test?: "fails" | "assumed" | undefined;
  readonly fault?: "overflow" | "address" | undefined;
  /** On the R2000, the next instruction goes without what a load brings. */
  readonly isLate?: boolean | undefined;
}

type NameOf = (address: number) => string;

/** By the operations in a definition. For any other, the ALU shows the instruction's own name. */
const ALU_OPERATIONS: Readonly<Record<string, string>> = {
  add: "add",
  subtract: "sub",
  and: "and",
  or: "or",
  xor: "xor",
  "or,xor": "nor",
  less: "slt",
  lessUnsigned: "sltu",
};
const FLAGS: Readonly<Record<string, DrawnTransfer["flag"]>> = { equal: "Zero", notEqual: "NotZero", less: "SignTest" };

/** Of the instruction that the machine is about to run. It disturbs nothing. */
export function passageIn(machine: Machine, decoded: Decoded, nameOf: NameOf): Passage {
  const { pc, memory, program, delayedTarget } = machine;
  const { devices, constants } = program.layout;
  const around: WireInputs = {
    address: pc,
    returnAddress: (pc + transferSize(program)) | 0,
    register: (slot) => machine.registers[slot],
    word: (address) => (memory.bus?.deviceAt(address) ? undefined : machine.peekWord(address)),
    allows: (access, address) =>
      constants && contains(constants, address)
        ? access === "load"
        : contains(devices, address) || memory.offsetOf(address) !== undefined,
  };
  const passage = passageOf(decoded, around, nameOf, program.delaySlots ? { pending: delayedTarget } : undefined);
  return { ...passage, isLate: program.isa === "r2000" && passage.access?.kind === "load" };
}

/** Of a word that stands in no run, so that only `$zero` and its own fields are known. */
export function passageAlone(word: number, address: number, nameOf: NameOf, hasDelaySlots = false): Passage {
  const around: WireInputs = {
    address,
    returnAddress: (address + (hasDelaySlots ? 8 : 4)) | 0,
    register: (slot) => (slot === ZERO ? 0 : undefined),
    word: () => undefined,
    allows: () => true,
  };
  return passageOf(new Decoded(word | 0, address), around, nameOf, hasDelaySlots ? { pending: undefined } : undefined);
}

/** With other names for its registers, such as those that were written. */
export function withNames(passage: Passage, rename: (text: string) => string): Passage {
  const { instruction, does, rs, rt, write } = passage;
  const named = <T extends RegisterValue>(each: T | undefined): T | undefined =>
    each && { ...each, name: rename(each.name) };
  return {
    ...passage,
    instruction: rename(instruction),
    does: rename(does),
    rs: named(rs),
    rt: named(rt),
    write: named(write),
  };
}

function registerValue(slot: number, value: WireValue): RegisterValue {
  return { slot, name: slotName(slot), value };
}

function passageOf(decoded: Decoded, around: WireInputs, nameOf: NameOf, slots?: { pending: WireValue }): Passage {
  const { address } = around;
  const { instruction, does, signals, needs } = explainWord(decoded.word, address, nameOf);
  const fetched = { address, word: decoded.word, instruction, does };
  const following = slots?.pending ?? (address + 4) | 0;
  const wires = signals.length > 0 ? wiresOf(decoded, around) : undefined;
  if (!wires) {
    const { transfer, returnsFromException, operations, writes, happens } = effectsOf(decoded, (each) =>
      constantTerm(around.register(each)),
    );
    const slot = happens === "never" ? undefined : slotsOf(writes).find((each) => each <= RA);
    const undrawnWrite = slot === undefined ? undefined : { slot, before: around.register(slot) };
    const mayLeave = transfer !== undefined || returnsFromException || operations.includes("raise");
    const lacks = (signals.length === 0 && needs) || "coprocessor 0, for exceptions";
    const delaySlots = slots && { ...slots, skips: false };
    return { ...fetched, signals: [], lacks, undrawnWrite, next: mayLeave ? undefined : following, delaySlots };
  }

  const { ports, fields, access, test, fault, jumps } = wires;
  const transfer = transferOf(decoded, wires);
  const skips = wires.skipsSlot && !jumps && slots !== undefined && slots.pending === undefined;
  const write = writeOf(wires, around);
  const read = (port: "rs" | "rt"): RegisterValue | undefined =>
    port in ports || (fields.has(port) && port === "rs")
      ? registerValue(decoded[port], around.register(decoded[port]))
      : undefined;
  const isSigned = !fields.has("unsigned");
  const hasImmediate = fields.has("signed") || !isSigned || transfer?.kind === "branch";
  return {
    ...fetched,
    signals,
    next: fault ? undefined : jumps && !slots ? jumps.to : skips ? (address + 8) | 0 : following,
    delaySlots: slots && { ...slots, skips },
    rs: read("rs"),
    rt: read("rt"),
    immediate: hasImmediate ? { value: isSigned ? decoded.signed : decoded.unsigned, isSigned } : undefined,
    shamt: fields.has("shamt") && !fields.has("rs") ? decoded.shamt : undefined,
    alu: aluOf(decoded, wires, transfer, write),
    access,
    write,
    hiAndLo: wires.usesHiOrLo
      ? [HI, LO].filter((slot) => wires.writes.has(slot)).map((slot) => registerValue(slot, wires.writes.get(slot)))
      : undefined,
    transfer,
    test: !test ? undefined : !test.isKnown ? "assumed" : test.holds ? undefined : "fails",
    fault,
  };
}

function wiresOf(decoded: Decoded, around: WireInputs): Wires | undefined {
  try {
    return new Wires(decoded, around);
  } catch (error) {
    if (error instanceof Undrawn) return undefined;
    throw error;
  }
}

function transferOf(decoded: Decoded, { jumps, test, operations }: Wires): DrawnTransfer | undefined {
  if (test && effectsOf(decoded).transfer)
    return { kind: "branch", target: decoded.target, isTaken: jumps !== undefined, flag: FLAGS[operations[0]!] };
  const kind = effectsOf(decoded).transfer?.register === undefined ? "jump" : "register";
  return jumps && { kind, target: jumps.to, isTaken: true, flag: undefined };
}

function writeOf({ writes, links, access }: Wires, around: WireInputs): Passage["write"] {
  const [slot, value] = [...writes].find(([each]) => each <= RA) ?? [];
  if (slot === undefined) return undefined;
  return {
    ...registerValue(slot, value),
    before: around.register(slot),
    from: links ? "link" : access ? "memory" : "alu",
  };
}

function aluOf(
  decoded: Decoded,
  wires: Wires,
  transfer: DrawnTransfer | undefined,
  write: Passage["write"],
): Passage["alu"] {
  const { access, operations, fields } = wires;
  if (access) return { operation: "add", result: access.address };
  if (transfer) return transfer.flag && { operation: transfer.flag === "SignTest" ? "sign" : "sub", result: undefined };
  if (fields.size === 0) return undefined;
  return { operation: ALU_OPERATIONS[operations.join()] ?? decoded.instruction!.name, result: write?.value };
}
