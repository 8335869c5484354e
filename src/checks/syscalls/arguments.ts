// Whether each value that a syscall is given is of the kind that the table says it wants.
import { registerName, V0 } from "../../isa/registers.js";
import { quote } from "../../program/diagnostic.js";
import { PAGE_SIZE, type Label } from "../../program/program.js";
import type { Service, ValueKind } from "../../syscalls/service.js";
import type { Bounds } from "../bounds.js";
import type { CheckContext } from "../context.js";
import type { StepPlan } from "../plan.js";
import { isSmallInteger, type Reals } from "../reals.js";
import { FIRST_LABEL, HEAP_ADDRESS, HIGH_HALF, LOW_HALF, NOWHERE, PLAIN, SINGLE } from "../shadow.js";
import { nameOf } from "../wording.js";
import type { Descriptors } from "./descriptors.js";
import { Intent } from "./intent.js";

interface Want {
  readonly slot: number;
  readonly kind: ValueKind | "string";
}

const NUMBERS = { words: "`.word`", halves: "`.half`", addresses: "`.word`" };
const LOADS = { words: "lw", addresses: "lw", halves: "lh", bytes: "lb", text: "lb" };

const isSpacing = (byte: number): boolean => byte === 32 || byte === 9 || byte === 10 || byte === 13;
const isText = (byte: number): boolean => isSpacing(byte) || (byte > 32 && byte < 127);

export class Arguments {
  /** By a service's number. */
  private readonly wants: (readonly Want[] | undefined)[] = [];
  private readonly intent: Intent;

  constructor(
    private readonly context: CheckContext,
    private readonly bounds: Bounds,
    private readonly reals: Reals,
    private readonly descriptors: Descriptors,
  ) {
    this.intent = new Intent(context);
  }

  check(service: Service, plan: StepPlan): void {
    const wants = (this.wants[service.number] ??= wantsOf(service));
    for (let i = 0; i < wants.length; i++) {
      const { slot, kind } = wants[i]!;
      const tag = this.context.shadow.registers[slot]!;
      if (kind === "descriptor") this.descriptors.check(service, plan, slot);
      else if (kind === "single" || kind === "double") this.reals.check(plan, slot, kind, nameOf(service));
      else if (tag < 0 || plan.isSettled) continue;
      else if (kind === "string") this.checkString(service, plan, slot, tag);
      else if (tag !== PLAIN) this.checkNumber(service, plan, slot, kind);
      else if (kind === "room" || kind === "size") this.checkRoom(service, plan, slot, kind);
    }
  }

  private checkNumber(service: Service, plan: StepPlan, slot: number, kind: ValueKind): void {
    const { shadow, machine } = this.context;
    const [tag, value] = [shadow.registers[slot]!, machine.registers[slot]!];
    const name = registerName(slot);
    const wanted = kind === "integer" ? "an integer" : kind === "character" ? "a character" : "a number";
    if (tag === SINGLE || tag === LOW_HALF || tag === HIGH_HALF) {
      if (kind !== "integer" || isSmallInteger(value) || this.intent.showsBits) return;
      const [holds, letter, number] = tag === SINGLE ? ["the bits of a single", "s", 2] : ["half of a double", "d", 3];
      const hint = `Print it from $f12 with syscall ${number}, or convert it with \`cvt.w.${letter}\` before \`mfc1\`.`;
      return this.report(service, plan, slot, wanted, holds, hint);
    }
    const label = this.bounds.labelOf(tag);
    if (!label && (tag !== HEAP_ADDRESS || kind === "integer")) return;
    // Arithmetic can make an ordinary number from an address.
    if (machine.peekWord(value & ~3) === undefined) return;
    const isString = label?.holds === "text";
    const isStart = label?.address === value >>> 0;
    if (kind === "integer" && this.intent.showsAddress(plan, slot, label!, isStart)) return;

    const load = kind === "character" ? "lb" : LOADS[label?.holds ?? "words"];
    const loading = quote(`${load} ${name}, ${isStart ? label.name : `(${name})`}`);
    const hint =
      kind === "room" || kind === "size"
        ? `Put the number itself in ${name} with \`li\`, or load it from a variable with \`lw\`.`
        : isString
          ? `Syscall 4 prints a string.${kind === "character" ? ` For one character of it, load that: ${loading}.` : ""}`
          : label?.reals
            ? `Load the number into $f12 with \`l.${label.reals.precision[0]}\`, and print it with syscall ${label.reals.precision === "single" ? 2 : 3}.`
            : `\`la\` gives an address, and \`${load}\` the value that is there: ${loading}.`;
    const holds = !label
      ? "an address on the heap"
      : `${isStart ? "the address of" : "an address made from"} ${isString ? "the string " : ""}${quote(label.name)}`;
    // So much room is enough, and an overrun is a finding of its own.
    this.report(service, plan, slot, wanted, holds, hint, kind === "room");
  }

  private checkString(service: Service, plan: StepPlan, slot: number, tag: number): void {
    const label = tag >= FIRST_LABEL ? this.bounds.labelOf(tag) : undefined;
    const holds = label?.holds;
    if (!label || holds === "text" || holds === "bytes" || (!holds && !label.reals)) return;
    const address = this.context.machine.registers[slot]!;
    if (this.mayBeText(label, address)) return;
    const name = registerName(slot);
    const place = address >>> 0 === label.address ? label.name : `(${name})`;
    const precision = label.reals?.precision;
    const directive = holds ? NUMBERS[holds] : precision === "single" ? "`.float`" : "`.double`";
    const hint =
      holds === "addresses"
        ? `That holds addresses. Load the string's from it, with \`lw ${name}, (${name})\`.`
        : !holds
          ? `To print the number, load it into $f12 with \`l.${precision![0]}\`, and use syscall ${precision === "single" ? 2 : 3}.`
          : `To print the number, load it with ${quote(`${LOADS[holds]} $a0, ${place}`)}, and use syscall 1.`;
    this.report(service, plan, slot, "a string", `an address in ${quote(label.name)}, which is a ${directive}`, hint);
  }

  /** Words are often used as room for text, or to hold one character. */
  private mayBeText(label: Label, address: number): boolean {
    const { machine } = this.context;
    const offset = machine.memory.offsetOf(address);
    if (offset === undefined) return true;
    const [first = 0, second = 0] = machine.memory.bytes.subarray(offset, offset + 2);
    const [word, isChanged] = [machine.peekWord(address & ~3), this.isChanged(address, first)];
    if (first === 0) return word === 0 ? label.size > 4 && !label.reals : isChanged;
    // Bytes above 127 may be letters, but only several of them.
    if (isChanged && first >= 0x80 && second !== 0 && word! >>> 16 !== 0xffff && !label.reals) return true;
    if (!isText(first) || (second !== 0 && !isText(second) && second < 0x80)) return false;
    // Further in, it may be a record with a string among its fields.
    if (isChanged || (address >>> 0 !== label.address && second !== 0 && label.size > 8)) return true;
    return !label.reals && label.holds !== "addresses" && (second !== 0 || isSpacing(first));
  }

  private isChanged(address: number, byte: number): boolean {
    const offset = address & (PAGE_SIZE - 1);
    return (this.context.machine.program.data.get((address - offset) >>> 0)?.[offset] ?? 0) !== byte;
  }

  private checkRoom(service: Service, plan: StepPlan, slot: number, kind: "room" | "size"): void {
    const { machine, shadow, findings } = this.context;
    const size = machine.registers[slot]!;
    if (size > (kind === "room" ? 1 : 0) || !service.buffers?.some(({ access }) => access === "store")) return;
    const writer = shadow.writers[slot]!;
    // What is left of a buffer or a file may rightly come to nothing.
    if (kind === "size" && size === 0 && !this.context.routines.setsConstant(writer)) return;
    const name = registerName(slot);
    plan.isSettled = true;
    findings.add("no-room", plan.address, [plan.address, writer], () => ({
      message: `${nameOf(service)} has no room to read anything: the size in ${name} is ${size}`,
      origins: [findings.whereSet(slot, writer)],
      hint:
        kind === "room"
          ? `${name} is the buffer's size in bytes, and one of those is for the zero at the end. One character needs 2, or syscall 12.`
          : `${name} is the most bytes to read. Give it the buffer's size.`,
    }));
  }

  private report(
    service: Service,
    plan: StepPlan,
    slot: number,
    wanted: string,
    holds: string,
    hint: string,
    harmless?: boolean,
  ): void {
    const { findings, shadow } = this.context;
    const [writer, chooser] = [shadow.writers[slot]!, shadow.writers[V0]!];
    const isChosenEarlier = shadow.registers[V0]! < 0 && chooser !== NOWHERE;
    plan.isSettled = true;
    findings.add("wrong-kind", findings.place(plan.address), [plan.address, writer], () => ({
      message: `${nameOf(service)} takes ${registerName(slot)} for ${wanted}, but it holds ${holds}`,
      origins: [
        findings.whereSet(slot, writer),
        isChosenEarlier ? `$v0 has not been set since ${findings.place(chooser)}.` : undefined,
      ],
      hint,
      harmless,
      cause: `${service.number} ${holds}`,
    }));
  }
}

function wantsOf({ wants = {}, buffers = [] }: Service): Want[] {
  const strings = buffers.filter(({ access, extent }) => access === "load" && extent === "string");
  return [
    ...Object.entries(wants).map(([slot, kind]): Want => ({ slot: Number(slot), kind })),
    ...strings.map(({ slot }): Want => ({ slot, kind: "string" })),
  ];
}
