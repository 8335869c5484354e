// $v0 both chooses a service and takes most results, so each is easily taken for the other.
import { slotsOf } from "../../isa/effects.js";
import { A0, registerName, V0 } from "../../isa/registers.js";
import type { Service } from "../../syscalls/service.js";
import type { Bounds } from "../bounds.js";
import type { CheckContext } from "../context.js";
import type { Wording } from "../findings.js";
import type { StepPlan, SyscallSite } from "../plan.js";
import { NOWHERE, PLAIN, type Doubt } from "../shadow.js";
import { nameOf } from "../wording.js";

/** How many instructions around a syscall are looked at. */
const NEARBY = 16;

export class Results {
  private readonly sites = new Map<string, SyscallSite>();
  private site: SyscallSite | undefined = undefined;
  private readonly isOn: boolean;

  constructor(
    private readonly context: CheckContext,
    private readonly bounds: Bounds,
  ) {
    this.isOn = context.findings.isOn("syscall-result");
  }

  before(service: Service | undefined, plan: StepPlan): void {
    const chooser = this.context.shadow.writers[V0]!;
    const known = plan.lastSite;
    const isSame = known !== undefined && known.service === service && known.chooser === chooser;
    plan.lastSite = this.site = isSame ? known : this.siteFor(service, plan, chooser);
  }

  after(): void {
    const { spent, rival } = this.site!;
    const { registers: tags } = this.context.shadow;
    if (spent !== PLAIN) tags[V0] = spent;
    if (rival !== PLAIN && this.bounds.labelOf(tags[A0]!)?.holds === "text") tags[A0] = rival;
  }

  private siteFor(service: Service | undefined, plan: StepPlan, chooser: number): SyscallSite {
    const key = `${plan.address} ${service?.number} ${chooser}`;
    const known = this.sites.get(key);
    if (known) return known;
    this.checkChoice(plan, chooser);
    const isOn = this.isOn && service !== undefined;
    if (isOn) this.checkOrder(service, plan, chooser);
    const givesV0 = service?.gives?.includes(V0);
    const spent = isOn && !givesV0 ? this.doubt(service, plan, V0) : PLAIN;
    const isDropped = isOn && givesV0 && !service.uses && this.dropsResult(plan);
    const site = { service, chooser, spent, rival: isDropped ? this.doubt(service, plan, A0) : PLAIN };
    this.sites.set(key, site);
    return site;
  }

  private doubt(service: Service, { address }: StepPlan, slot: number): number {
    const { findings, shadow } = this.context;
    const doubt: Doubt = {
      check: "syscall-result",
      slot,
      isWeak: true,
      subject: () => findings.place(address),
      word: () => wordResult(service, slot, findings.place(address)),
    };
    return shadow.tagOf(doubt);
  }

  /** The service's number should be no result, of a syscall or of a call. */
  private checkChoice({ address }: StepPlan, chooser: number): void {
    const { machine, findings, routines, shadow } = this.context;
    const writer = this.context.flow.effectsAt(chooser);
    if (!writer || shadow.registers[V0]! < 0) return;
    const call = writer.isSyscall ? undefined : this.callBefore(address);
    const callee = call === undefined ? NOWHERE : machine.code.fetch(call)!.target | 0;
    const isResult =
      call === undefined
        ? writer.isSyscall
        : routines.contains(callee, chooser) && !routines.contains(this.context.frames.current.entry, chooser);
    if (!isResult) return;
    const source = call === undefined ? "the syscall" : `the call of ${findings.routine(callee)}`;
    findings.add("leftover-service", findings.place(address), [address], () => ({
      message: `this asks for syscall ${machine.registers[V0]} only because that was left in $v0`,
      origins: [`It is the result of ${source} at ${findings.place(call ?? chooser)}.`],
      hint: "Copy the result somewhere safe, and then put the service's number in $v0 again, just before `syscall`.",
    }));
  }

  private callBefore(address: number): number | undefined {
    for (let at = address - 4; at >= address - 4 * NEARBY; at -= 4) {
      const effects = this.context.flow.effectsAt(at);
      if (effects?.transfer?.kind === "call" && effects.transfer.register === undefined) return at;
      if (!effects || effects.transfer || effects.isSyscall || slotsOf(effects.writes).includes(V0)) break;
    }
    return undefined;
  }

  /** In `li $v0, 1` and then `move $a0, $v0`, the value to be printed has been lost. */
  private checkOrder(service: Service, { address }: StepPlan, chooser: number): void {
    const { findings, flow, routines } = this.context;
    if (chooser >= address || chooser < address - 4 * NEARBY || !routines.setsConstant(chooser)) return;
    let copy: number | undefined;
    for (let at = chooser + 4; at < address; at += 4) {
      const effects = flow.effectsAt(at);
      if (!effects || effects.transfer || effects.isSyscall) return;
      const isArgument = slotsOf(effects.writes).some((slot) => service.uses?.includes(slot));
      if (isArgument && slotsOf(effects.inputs).includes(V0)) copy ??= at;
    }
    if (copy === undefined) return;
    // The subject is that of the syscall's doubt, which a loop would find at the same line next time round.
    findings.add("syscall-result", findings.place(address), [copy, address], () => ({
      message: `$v0 is used as a value, but it holds the number of ${nameOf(service)}`,
      origins: [`What was in $v0 before was overwritten at ${findings.place(chooser)}.`],
      hint: "Take the value from $v0 first, and put the service's number there afterwards.",
    }));
  }

  /** Whether the code that follows reads $a0 as the syscall left it, and overwrites $v0 unread. */
  private dropsResult({ address }: StepPlan): boolean {
    let [readsRival, isRivalKept] = [false, true];
    for (let at = address + 4; at <= address + 4 * NEARBY; at += 4) {
      const effects = this.context.flow.effectsAt(at);
      if (!effects || effects.transfer || effects.isSyscall) break;
      const [inputs, writes] = [slotsOf(effects.inputs), slotsOf(effects.writes)];
      if (inputs.includes(V0)) break;
      readsRival ||= isRivalKept && inputs.includes(A0) && effects.access?.base !== A0;
      isRivalKept &&= !writes.includes(A0);
      if (writes.includes(V0)) return readsRival;
    }
    return false;
  }
}

function wordResult(service: Service, slot: number, place: string): Wording {
  const [result] = service.gives ?? [];
  const buffer = service.buffers?.find(({ access }) => access === "store");
  if (result === undefined && !buffer)
    return {
      message: `$v0 is used as a value, but it holds the number of ${nameOf(service)}`,
      origins: [`That syscall, at ${place}, gives no result.`],
      hint: "Choosing a service overwrites $v0. Copy a result to another register first, and in a routine set $v0 after the last syscall.",
    };
  const name = registerName(slot);
  return {
    message: `${name} is used as the result of ${nameOf(service)}, which gives nothing there`,
    origins: [
      `After the syscall at ${place}, ${name} still holds ${slot === V0 ? service.number : "a string's address"}.`,
    ],
    hint: buffer
      ? `The text is stored in the buffer whose address was in ${registerName(buffer.slot)}. Load a character from there with \`lb\`.`
      : `The result is in ${registerName(result!)}.`,
  };
}
