// A file syscall that fails only gives -1, so a program that does not look goes on as if the file were empty.
import { V0 } from "../../isa/registers.js";
import { listOf, quote } from "../../program/diagnostic.js";
import { statementAt } from "../../program/program.js";
import { locate, outsideMacros } from "../../program/source.js";
import { LAST_DESCRIPTOR } from "../../syscalls/files.js";
import type { FailedOpen, Service } from "../../syscalls/service.js";
import type { CheckContext } from "../context.js";
import type { Wording } from "../findings.js";
import type { StepPlan } from "../plan.js";
import type { Marker } from "../shadow.js";
import { nameOf } from "../wording.js";

type Reason = Pick<Wording, "origins" | "hint">;

const STANDARD = ["read", "write", "write"];
const LONGEST_PATH = 200;

/** The -1 of a failed `open`. It may be tested, printed and returned, but it is no descriptor. */
class Failure implements Marker {
  readonly check = "failed-open";
  readonly slot = V0;
  readonly isWeak = true;
  readonly tag: number;
  isForReading = false;

  constructor(
    { shadow }: CheckContext,
    readonly site: number,
    public word: () => Wording,
  ) {
    this.tag = shadow.tagOf(this);
  }

  onUse(): void {}
}

export class Descriptors {
  private readonly failures = new Map<number, Failure>();
  private readonly closedAt = new Map<number, number>();

  constructor(private readonly context: CheckContext) {}

  afterOpen({ address }: StepPlan): void {
    const { system, shadow, findings, machine } = this.context;
    const { failedOpen } = system;
    if (!failedOpen) return void this.closedAt.delete(machine.registers[V0]!);
    const open = [...system.descriptors.values()].map(({ path }) => path);
    const word = (): Wording => ({
      message: `${quote(spelt(failedOpen.path))} could not be opened, and the -1 from this syscall is used as a descriptor`,
      ...this.reasonFor(failedOpen, open, address),
    });
    const failure = this.failures.get(address) ?? new Failure(this.context, address, word);
    failure.word = word;
    failure.isForReading = failedOpen.mode === "read";
    // The latest comes last.
    this.failures.delete(address);
    this.failures.set(address, failure);
    if (findings.isOn("failed-open")) shadow.registers[V0] = failure.tag;
  }

  check(service: Service, plan: StepPlan, slot: number): void {
    const { machine, shadow, system } = this.context;
    const [number, tag] = [machine.registers[slot]!, shadow.registers[slot]!];
    const access = service.buffers?.[0]?.access;
    const needs = access && (access === "store" ? "read" : "write");
    const mode = system.descriptors.get(number)?.mode ?? STANDARD[number];
    if (mode !== undefined && !needs) return void this.closedAt.set(number, plan.address);
    if (plan.isSettled || mode === "update" || (mode !== undefined && (mode === "read") === (needs === "read"))) return;
    const doubt = tag < 0 ? shadow.suspect(tag).doubt : undefined;
    // To close what is not open is a usual way of tidying up.
    if (!needs && (number === -1 || this.closedAt.has(number))) return;
    if (doubt instanceof Failure) return this.reportFailure(service, plan, doubt);
    if (doubt && !["temporary", "callers-value", "not-restored"].includes(doubt.check)) return;
    // The -1 loses its tag when it is kept in an $s register, or passed on by a read or write that it made fail.
    const failures = number === -1 ? [...this.failures.values()] : [];
    const failure = failures.findLast(({ isForReading }) => isForReading === (needs === "read")) ?? failures.at(-1);
    if (failure) this.reportFailure(service, plan, failure);
    else this.reportBad(service, plan, slot, mode, needs);
  }

  private reportFailure(service: Service, plan: StepPlan, failure: Failure): void {
    const { findings } = this.context;
    findings.add("failed-open", failure.site, [failure.site, plan.address], () => {
      const wording = failure.word();
      const use = `At ${findings.place(plan.address)}, ${nameOf(service)} is given -1, and does nothing.`;
      return { ...wording, origins: [...wording.origins, use], chain: { calls: [], omitted: 0 } };
    });
  }

  private reportBad(service: Service, plan: StepPlan, slot: number, mode?: string, needs?: string): void {
    const { findings, machine, shadow } = this.context;
    const number = machine.registers[slot]!;
    const closedAt = mode === undefined ? this.closedAt.get(number) : undefined;
    const state =
      mode !== undefined
        ? `which is open only for ${mode === "read" ? "reading" : "writing"}`
        : closedAt === undefined
          ? "which no `open` has given"
          : "which has been closed";
    plan.isSettled = true;
    findings.add("bad-descriptor", findings.place(plan.address), [plan.address], () => ({
      message: `${nameOf(service)} is given the descriptor ${number}, ${state}`,
      origins: [
        findings.whereSet(slot, shadow.writers[slot]!),
        closedAt === undefined ? undefined : `The file was closed at ${findings.place(closedAt)}.`,
      ],
      hint:
        closedAt !== undefined
          ? "Close a file only when you have finished with it, or open it again."
          : mode === undefined
            ? "Syscall 13 gives the descriptor in $v0. Copy it to an $s register at once, and from there to $a0 for each use."
            : number < STANDARD.length
              ? "Descriptor 0 is the keyboard, and 1 and 2 are the screen. Syscall 13 gives one for a file."
              : `To ${needs} a file, open it with ${needs === "read" ? "0 in $a1" : "1 in $a1, or 9 to append"}.`,
      harmless: !needs,
      cause: String(number),
    }));
  }

  private reasonFor({ path, flags, mode }: FailedOpen, open: readonly string[], site: number): Reason {
    const because = (reason: string, hint: string): Reason => ({ origins: [reason], hint });
    if (!mode && this.context.machine.program.dialect.services === "spim") {
      const reason = `The flags in $a1 are 0x${flags.toString(16)}, and with them the file can be neither opened nor created.`;
      const hint = "Add 0x40 to create a file that is missing: 0x241 writes one afresh. Its folder must exist.";
      return because(reason, hint);
    }
    if (!mode)
      return because(`The flags in $a1 are ${flags}, which are unknown.`, "Use 0 to read, 1 to write or 9 to append.");
    if (open.includes(path))
      return because("The program has that file open already.", "Close it first, with syscall 16.");
    if (open.length > LAST_DESCRIPTOR - STANDARD.length)
      return because(`The program has ${open.length} files open, which is the most.`, "Close them, with syscall 16.");
    if (path === "") return because("The name is empty.", "Put the address of the name in $a0, with `la`.");
    if (/[\n\r]$/.test(path)) {
      const hint = "Syscall 8 keeps the newline of what was typed. Find it, and store a zero over it.";
      return because("The name ends in a newline.", hint);
    }
    const controls = Object.entries({ "\t": "a tab", "\n": "a newline", "\r": "a carriage return" })
      .filter(([character]) => path.includes(character))
      .map(([, name]) => name);
    if (controls.length > 0) {
      const hint = "In a string, `\\t` is a tab and `\\n` a newline. Write a path with `/` or `\\\\`.";
      return because(`The name has ${listOf(controls, "and")} in it.`, hint);
    }
    const { machine, system } = this.context;
    const span = statementAt(machine.program, site);
    const origins = system.host.whyNotOpened?.(path, mode, span && locate(outsideMacros(span)).file) ?? [
      mode === "read" ? "The run was given no file of that name." : "The run may not write that file.",
    ];
    return { origins, hint: "Check the name and the folder. After syscall 13, test for failure with `bltz $v0`." };
  }
}

/** As it would be written in a string. */
function spelt(path: string): string {
  return path.slice(0, LONGEST_PATH).replaceAll("\n", "\\n").replaceAll("\t", "\\t").replaceAll("\r", "\\r");
}
