// Words every run-time fault. A failed instruction has changed nothing, so the registers still show its operands.
import { isDivisorBreak, isDivisorCheck, type Decoded } from "../isa/decode.js";
import { disassemble } from "../isa/disassemble.js";
import { constantIn, effectsOf } from "../isa/effects.js";
import { registerIn } from "../isa/format.js";
import { hex } from "../isa/hex.js";
import { AT, RA, registerName, SP, V0, ZERO } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import type { AddressProblem, TrapCause } from "../machine/trap.js";
import { grouped, plural, quote, type Diagnostic } from "../program/diagnostic.js";
import { contains, endOf } from "../program/layout.js";
import { shareStatement, statementAt, type Program } from "../program/program.js";
import { outsideMacros, placeOf } from "../program/source.js";
import { serviceNumbered } from "../syscalls/table.js";
import { callChain, type CallChain } from "./call-chain.js";
import { ENTRY_RETURN } from "./entry-return.js";

export interface Fault extends Diagnostic, CallChain {
  /** Of the instruction at fault. */
  readonly address: number;
  /** Where the values came from, a sentence each. */
  readonly origins?: readonly string[];
}

export type FaultText = Pick<Diagnostic, "code" | "message" | "hint">;

/** An executable brings one, which words its faults in the terms of C. */
export interface Explainer {
  /** Undefined where the usual words will do. */
  wordProblem(machine: Machine, problem: TrapCause): FaultText | undefined;
  wordBadJump(machine: Machine, isReturn: boolean): FaultText;
  callChain(machine: Machine, address: number): CallChain;
}

function explainerOf(program: Program & { readonly explainer?: Explainer }): Explainer | undefined {
  return program.explainer;
}

const UNITS: Readonly<Record<number, string>> = { 1: "byte", 2: "halfword", 4: "word", 8: "double" };
const NEAR = 1 << 20;

/** A message about the instruction at `address`, with the calls that led to it. */
export function faultAt(machine: Machine, address: number, wording: FaultText): Fault {
  const explainer = explainerOf(machine.program);
  const chain = explainer?.callChain(machine, address) ?? callChain(machine, address);
  // A fault inside the C library is shown at the line that called it.
  const span = statementAt(machine.program, address) ?? (explainer && chain.calls.find(({ site }) => site)?.site);
  return { severity: "error", ...wording, span, address: address >>> 0, ...chain };
}

/** `file:line`, or the address itself for code that has no source. */
export function placeAt(program: Program, address: number): string {
  const span = statementAt(program, address);
  return span ? placeOf(outsideMacros(span)) : hex(address);
}

export function explainInterruption(machine: Machine): Fault {
  const message = `interrupted here, after ${plural(machine.steps, "instruction")}`;
  // A sleep may have been the last instruction.
  const address = machine.code.fetch(machine.pc) ? machine.pc : machine.pc - 4;
  return faultAt(machine, address, { code: "interrupted", message });
}

export function explainProblem(machine: Machine, problem: TrapCause): Fault {
  const forC = explainerOf(machine.program)?.wordProblem(machine, problem);
  return faultAt(machine, machine.pc, forC ?? wordProblem(machine, machine.code.fetch(machine.pc)!, problem));
}

function wordProblem(machine: Machine, decoded: Decoded, problem: TrapCause): FaultText {
  switch (problem.kind) {
    case "service":
    case "end-of-input":
      return { code: problem.code, message: problem.message, hint: problem.hint };
    case "unaligned":
    case "unmapped":
      return wordAddress(machine, decoded, problem);
    case "overflow":
      return wordOverflow(machine, decoded);
    case "break":
      return wordBreak(machine, decoded);
    case "trap": {
      if (isDivisorCheck(decoded)) {
        const message = `division by zero: ${registerName(decoded.rs)} is 0`;
        return { code: "divide-by-zero", message, hint: "Test the divisor before dividing." };
      }
      const compared = decoded.instruction!.format.filter(({ kind }) => kind === "register").length;
      const values = [decoded.rs, decoded.rt]
        .slice(0, compared)
        .map((slot) => `${registerName(slot)} is ${machine.registers[slot]}`);
      const hint = "A trap goes to the handler at `.ktext 0x80000180`, and this program has none.";
      return { code: "trap", message: `the trap's condition holds: ${values.join(" and ")}`, hint };
    }
    case "odd-double": {
      const message = `a double needs even-numbered registers, but this is ${quote(disassemble(decoded.word, machine.pc))}`;
      return { code: "odd-register", message, hint: "A double fills two registers, so use $f0, $f2, $f4 and so on." };
    }
    case "reserved": {
      const message = `the word ${hex(decoded.word)} at ${hex(machine.pc)} is not an instruction`;
      return { code: "bad-instruction", message, hint: "The program overwrote its own code, or jumped into data." };
    }
  }
}

function wordOverflow({ registers }: Machine, decoded: Decoded): FaultText {
  const { reads, operations } = effectsOf(decoded);
  const [a = 0, b = decoded.signed] = reads.map(({ slot }) => registers[slot]!);
  const second = b < 0 ? `(${b})` : b;
  const sum = operations.includes("subtract") ? `${a} - ${second} = ${a - b}` : `${a} + ${second} = ${a + b}`;
  const hint =
    "A register holds -2147483648 to 2147483647. To let the result wrap round, use the form that ends in u, such as `addu`.";
  return { code: "overflow", message: `arithmetic overflow: ${sum} does not fit in 32 bits`, hint };
}

/** Most `break`s were not written by the person: they are the checks inside `div`, `rem` and `mulo`. */
function wordBreak({ program, pc, code, registers }: Machine, decoded: Decoded): FaultText {
  const unlinked = program.unlinked?.get(pc >>> 0);
  if (unlinked) return { code: unlinked.code, message: unlinked.message, hint: unlinked.hint };
  const next = shareStatement(program, pc, pc + 4) ? code.fetch(pc + 4) : undefined;
  if (next && effectsOf(next).operations.includes("divide")) {
    const message = `division by zero: ${registerName(next.rs)} is ${registers[next.rs]} and ${registerName(next.rt)} is 0`;
    return { code: "divide-by-zero", message, hint: "Test the divisor with `beqz` before dividing." };
  }
  if (isDivisorBreak(decoded))
    return { code: "divide-by-zero", message: "division by zero", hint: "Test the divisor before dividing." };
  if (next) {
    const hint = "Use `mult`, and take the two halves of the product with `mfhi` and `mflo`.";
    return { code: "overflow", message: "arithmetic overflow: the product does not fit in 32 bits", hint };
  }
  const hint =
    "`break` goes to the handler at `.ktext 0x80000180`, and this program has none. To end a run, use syscall 10.";
  return { code: "break", message: `the program reached ${quote(disassemble(decoded.word, pc))}`, hint };
}

function wordAddress(machine: Machine, decoded: Decoded, problem: AddressProblem): FaultText {
  const { access, address, width } = problem;
  const service = effectsOf(decoded).isSyscall ? serviceNumbered(machine.registers[V0]!) : undefined;
  const attempt = service
    ? `syscall ${service.number} (${service.name}) cannot ${access === "load" ? "read" : "write"} ${hex(address)}`
    : `cannot ${access} a ${UNITS[width]} at ${hex(address)}${addressParts(machine, decoded)}`;
  const { code, message, hint } = addressCause(machine, problem, service ? undefined : decoded.rs);
  const isPrinted =
    code === "null-pointer" &&
    address !== 0 &&
    service?.buffers?.length === 1 &&
    !service.gives &&
    !service.dialog &&
    access === "load";
  const advice = isPrinted
    ? "To print the number itself, use syscall 1, or 11 for a character. A string's address comes from `la`."
    : hint;
  const cure = service ? `It takes ${service.takes}. ${advice}` : numberAsAddressHint(machine, decoded, problem);
  return { code, message: `${attempt}: ${message}`, hint: cure ?? hint };
}

/** For `lw $t0, 25` and its like, where a plain number stands in place of the address. */
function numberAsAddressHint(machine: Machine, decoded: Decoded, { address }: AddressProblem): string | undefined {
  const { program, pc, code } = machine;
  const { instruction, rs, isLoad } = decoded;
  const { format } = instruction!;
  // A number beyond 16 bits is put in $at by one instruction before this one.
  const setter = rs === AT && shareStatement(program, pc, pc - 4) ? code.fetch(pc - 4) : undefined;
  if (rs !== ZERO && !(setter && constantIn(effectsOf(setter).result) !== undefined)) return undefined;
  const isSmall = Math.abs(address) < 0x8000;
  const isLabel = program.addressesTaken.has((setter ? pc - 4 : pc) >>> 0);
  if (isLabel || effectsOf(decoded).access?.side || (!isSmall && machine.peekWord(address & ~3) !== undefined))
    return undefined;

  const kind = format[0]!.kind;
  const register = registerName(registerIn(format[0]!, decoded.word)!);
  const number = Math.abs(address) < 0x100_0000 ? String(address) : hex(address);
  const load =
    kind === "register"
      ? quote(`li ${register}, ${number}`)
      : `${quote(`li.${kind[0]} ${register}, ${address}.0`)} (in MARS, load it from a ${kind === "single" ? "`.float`" : "`.double`"})`;
  const meaning = isLoad
    ? "A load reads the memory at an address."
    : "A store writes to an address, such as a label or `4($sp)`.";
  return `${meaning} To put the number itself in ${register}, write ${load}.`;
}

function addressParts({ registers }: Machine, { rs, signed, index }: Decoded): string {
  if (index !== ZERO) return ` (${registerName(rs)} + ${registerName(index)})`;
  if (rs === AT || rs === ZERO) return "";
  const offset = signed === 0 ? "" : ` ${signed < 0 ? "-" : "+"} ${Math.abs(signed)}`;
  return ` (${registerName(rs)}${offset}${offset && `, where ${registerName(rs)} is ${hex(registers[rs]!)}`})`;
}

function addressCause(machine: Machine, { kind, address, width }: AddressProblem, base: number | undefined): FaultText {
  const { text, kernelText, stack, data, name } = machine.program.layout;
  const unsigned = address >>> 0;
  if (name === "Default" && Math.abs(address) < 0x1_0000 && (address >= 0 || kind === "unmapped")) {
    const message = address === 0 ? "that is a null pointer" : `${address} is a small number, not an address`;
    const hint =
      "An address comes from `la`, from $sp or from sbrk. Was the register set, and with `la`, not `lw` or `li`?";
    return { code: "null-pointer", message, hint };
  }
  if (kind === "unaligned") {
    const hint =
      base === SP
        ? `Move $sp by multiples of ${width}.${width === 8 ? " It starts 4 bytes off a multiple of 8." : ""}`
        : `Multiply an index by ${width}, and put ${quote(`.align ${Math.log2(width)}`)} before a \`.space\` that follows bytes or strings.`;
    return { code: "unaligned", message: `it is not aligned to a multiple of ${width}`, hint };
  }
  if (base === SP && stack.size > 0 && unsigned >= endOf(stack) && unsigned < endOf(stack) + NEAR) {
    const hint = "More was taken off the stack than was put on. It grows downwards: subtract from $sp to make room.";
    return { code: "stack-underflow", message: "that is above the top of the stack", hint };
  }
  if (contains(text, address) || contains(kernelText, address)) {
    const hint =
      "Is the label in `.text` where it should be in `.data`? A program that means to change its code needs --self-modifying.";
    return { code: "text-access", message: "that is the text segment, which holds the program's code", hint };
  }
  const stackPointer = machine.registers[SP]! >>> 0;
  if (unsigned < stack.start && (unsigned >= stack.start - NEAR || (base === SP && stackPointer > endOf(data)))) {
    const message = `stack overflow, with all ${grouped(stack.size >> 20)} MiB used and ${plural(machine.calls.depth, "call")} unfinished`;
    const hint = "Does the recursion have a base case, and does each routine give back the stack that it takes?";
    return { code: "stack-overflow", message, hint };
  }
  const isPastData = unsigned >= endOf(data) && unsigned < endOf(data) + NEAR;
  const message = isPastData ? "that is past the end of data memory" : "there is no memory there";
  const question = isPastData
    ? "Does the loop around this end?"
    : "Does the register hold a value, where its address was meant? `la` gives an address, and `lw` what is there.";
  const hint = `Data and the heap are at ${hex(data.start)} to ${hex(endOf(data) - 1)}. ${question}`;
  return { code: "bad-address", message, hint };
}

/** The run has come to an address that cannot hold instructions. The jump that led there is at fault. */
export function explainBadJump(machine: Machine, entryStackPointer: number | undefined): Fault {
  const { pc, lastJump, program } = machine;
  const jump = lastJump === undefined ? undefined : machine.code.fetch(lastJump);
  const register = jump && effectsOf(jump).transfer?.register;
  const forC = explainerOf(program)?.wordBadJump(machine, register === RA);
  if (forC) return faultAt(machine, lastJump ?? pc, forC);
  const target = register === undefined ? hex(pc) : `${hex(pc)} (in ${registerName(register)})`;
  const message = `cannot ${jump ? "jump to" : "start at"} ${target}: there is no instruction there`;

  let hint = "Load the address of a label in `.text` with `la`.";
  if (register === RA && pc === 0 && machine.calls.depth === 0 && !program.dialect.callsMain)
    hint = "Nothing called this code, so in MARS it cannot return. End with syscall 10.";
  else if (register === RA || pc === ENTRY_RETURN) hint = lostReturnHint(machine, entryStackPointer);
  else if (contains(program.layout.data, pc))
    hint = "That address is in the data segment. Is a `.text` missing before the label?";
  return faultAt(machine, lastJump ?? pc, { code: "bad-jump", message, hint });
}

function lostReturnHint({ pc, calls, registers }: Machine, entryStackPointer: number | undefined): string {
  const question = "Is it loaded from the same stack offset where it was saved?";
  if (pc === ENTRY_RETURN) return `That is the return address of \`main\`, not of this routine. ${question}`;
  const drift = calls.depth === 0 && entryStackPointer !== undefined ? (registers[SP]! - entryStackPointer) | 0 : 0;
  if (drift === 0) return `$ra no longer holds the return address. ${question}`;
  const place = `${plural(Math.abs(drift), "byte")} ${drift < 0 ? "lower" : "higher"} than at the start`;
  return `$ra no longer holds the return address. ${question} $sp is ${place}: each routine must give back exactly the stack that it takes.`;
}
