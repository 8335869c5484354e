// `--check`: watches a run, and hands each instruction, call and return to the checks that it concerns.
import { FlowGraph } from "../flow/graph.js";
import type { Decoded } from "../isa/decode.js";
import { RA, SP } from "../isa/registers.js";
import type { Machine, Watcher } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import type { PreparedCall } from "../runner/call.js";
import { CALL_RETURN } from "../runner/entry-return.js";
import type { Runner } from "../runner/runner.js";
import { serviceNumbered } from "../syscalls/table.js";
import { AtRegister } from "./at-register.js";
import { Bounds } from "./bounds.js";
import { Doubts } from "./doubts.js";
import { reportFallThrough } from "./fall-through.js";
import { Findings } from "./findings.js";
import { Frames } from "./frames.js";
import { Leaks } from "./leaks.js";
import { reportLoadDelay } from "./load-delay.js";
import type { CheckName } from "./names.js";
import { Duty, Passing, StepPlan, type PlanContext } from "./plan.js";
import { Reals } from "./reals.js";
import { Returns } from "./returns.js";
import { Routines } from "./routines.js";
import { checkRunningOff } from "./running-off.js";
import { SavedRegisters } from "./saved-registers.js";
import { PLAIN, Shadow } from "./shadow.js";
import { SyscallChecks } from "./syscalls/syscall-checks.js";
import { Temporaries } from "./temporaries.js";
import { Tracker } from "./tracker.js";
import { doubtRegisters } from "./uninitialized.js";
import type { CheckContext } from "./context.js";

export interface CheckOptions {
  readonly skipped?: readonly CheckName[] | undefined;
  /** If given, all others are skipped too. */
  readonly only?: readonly CheckName[] | undefined;
}

export class Checker implements Watcher {
  readonly findings: Findings;
  readonly leaks: Leaks;
  private readonly machine: Machine;
  private readonly context: CheckContext;
  private readonly frames: Frames;
  private readonly routines: Routines;
  private readonly bounds: Bounds;
  private readonly tracker: Tracker;
  private readonly saved: SavedRegisters;
  private readonly temporaries: Temporaries;
  private readonly returns: Returns;
  private readonly syscalls: SyscallChecks;
  private readonly atRegister: AtRegister;
  private readonly planContext: PlanContext;
  private readonly textStart: number;
  private readonly plans: (StepPlan | undefined)[];
  private readonly farPlans = new Map<number, StepPlan>();

  /** An instruction that waits or is stopped at comes round again, and is checked only once. */
  private lastStep = -1;
  /** The instruction in hand, if it has a duty afterwards. */
  private pending: StepPlan | undefined = undefined;
  private stackPointer: number;
  /** A call or a return, which takes effect after any delay slot. */
  private transfer: StepPlan | undefined = undefined;
  /** The latest step that was reached by a call, or by a jump into a routine, and so not by falling. */
  private landingStep = 0;

  /** Make it before the first step. */
  constructor(
    private readonly runner: Runner,
    { skipped = [], only }: CheckOptions = {},
  ) {
    const { machine, system, call, lastReturn } = runner;
    const { program, registers } = (this.machine = machine);
    if (system.process) {
      const hint = "They look for slips in assembly that a person wrote. A compiler keeps the conventions by itself.";
      throw new Complaint("the checks cannot follow an executable", hint);
    }
    const shadow = new Shadow(program.layout);
    const flow = new FlowGraph(program, serviceNumbered, (address) => machine.code.fetch(address));
    const routines = (this.routines = new Routines(flow));
    const frames = (this.frames = new Frames(registers, shadow, routines.mentioned, program.entry | 0));
    this.findings = new Findings(machine, (name) => !skipped.includes(name) && (!only || only.includes(name)));
    const context = (this.context = { machine, system, flow, shadow, frames, routines, findings: this.findings });
    const doubts = new Doubts(context);
    this.bounds = new Bounds(context);
    const reals = new Reals(context);
    this.tracker = new Tracker(context, doubts, this.bounds, reals);
    this.saved = new SavedRegisters(context, doubts);
    this.temporaries = new Temporaries(context);
    this.returns = new Returns(context, lastReturn);
    this.syscalls = new SyscallChecks(context, doubts, this.tracker, this.bounds, reals);
    this.atRegister = new AtRegister(context);
    this.leaks = new Leaks(context);
    this.planContext = {
      program,
      tagOf: (label) => this.bounds.tagOf(label),
      startsRoutine: (address) => this.routines.startsAt(address) || this.leaks.entries?.includes(address) === true,
      namesAt: (address) => this.atRegister.isNamedAt(address),
      isMeantAsCall: (address) => this.routines.isMeantAsCall(address),
    };
    this.textStart = program.text.start | 0;
    this.plans = Array<undefined>(program.text.words.length).fill(undefined);
    this.frames.current.stackPointer = this.stackPointer = registers[SP]!;
    doubtRegisters(context);
    shadow.forget(this.bounds.stackFloor, this.stackPointer);
    if (call) this.enter(call);
  }

  /** Something outside the program has set these. */
  giveRegister(slot: number): void {
    this.context.shadow.registers[slot] = PLAIN;
  }

  giveMemory(address: number, size: number): void {
    this.context.shadow.give(address, size);
  }

  /** The program has ended of its own accord. */
  finish(): void {
    const { ending } = this.runner;
    if (ending?.kind === "exit" && ending.by === "running-off") checkRunningOff(this.context);
    this.leaks.onExit();
  }

  before(decoded: Decoded): void {
    const { machine } = this;
    if (machine.steps === this.lastStep) return;
    this.lastStep = machine.steps;
    const plan = this.planFor(decoded, machine.pc);
    const frame = this.frames.current;
    frame.own |= plan.generalMask;
    frame.ownReal |= plan.realMask;
    if (plan.duties === 0) this.tracker.follow(plan);
    else this.doDuties(plan);
  }

  after(_decoded: Decoded, address: number): void {
    const { pending } = this;
    if (pending === undefined) return;
    this.pending = undefined;
    // It is not this one if it failed, and a handler took over.
    if (pending.address === address) this.doSequel(pending);
  }

  private doDuties(plan: StepPlan): void {
    const { machine } = this;
    if (plan.duties & Duty.after) this.pending = plan;
    if (!(plan.duties & Duty.before)) return this.tracker.follow(plan);
    if (plan.duties & Duty.startsRoutine) this.startRoutine(plan);
    if (machine.delayedLoad !== undefined) reportLoadDelay(this.context, plan, machine.delayedLoad);
    if (plan.passing === Passing.syscall) return this.syscalls.before(plan);
    if (plan.duties & Duty.namesAt) this.atRegister.before(plan);
    this.tracker.follow(plan);
    // Without a slot to wait for, a debugger can stop on the return itself.
    if (plan.duties & Duty.jumpsToRegister && !machine.program.delaySlots)
      this.beforeJump(plan, machine.registers[plan.base]!);
  }

  private doSequel(plan: StepPlan): void {
    const { machine } = this;
    if (plan.passing === Passing.syscall) this.syscalls.after(plan);
    else if (plan.duties & Duty.movesStack) this.moveStack();
    else if (plan.isInKernel) this.landingStep = machine.steps;
    if (machine.jumped) this.transfer = plan;
    if (this.transfer !== undefined && machine.delayedTarget === undefined) this.arrive(this.transfer);
  }

  private enter({ entry, slots, blocks }: PreparedCall): void {
    const { registers } = this.machine;
    for (const slot of slots) {
      const block = blocks.find((each) => each?.start === registers[slot]);
      this.context.shadow.registers[slot] = block ? this.bounds.tagOfBlock(block, slot) : PLAIN;
      this.frames.current.noteWritten(slot);
    }
    this.saved.onCall(this.frames.push(entry, 0, undefined));
  }

  private planFor(decoded: Decoded, address: number): StepPlan {
    const index = (address - this.textStart) >>> 2;
    const isNear = index < this.plans.length;
    const known = isNear ? this.plans[index] : this.farPlans.get(address);
    return known !== undefined && known.decoded === decoded
      ? known
      : this.newPlan(decoded, address, isNear ? index : undefined);
  }

  private newPlan(decoded: Decoded, address: number, index: number | undefined): StepPlan {
    const plan = new StepPlan(decoded, address, this.planContext);
    if (index !== undefined) this.plans[index] = plan;
    else this.farPlans.set(address, plan);
    return plan;
  }

  private startRoutine(plan: StepPlan): void {
    // The line above has never run if it was a debugger that moved the run here.
    const isFall =
      this.machine.steps !== this.landingStep && this.plans[((plan.address - this.textStart) >> 2) - 1] !== undefined;
    if (isFall) reportFallThrough(this.context, plan);
    if (this.leaks.entries?.includes(plan.address)) this.leaks.onEntry(plan.address);
  }

  /** What is popped has no value, whoever makes room there next. */
  private moveStack(): void {
    const before = this.stackPointer;
    const now = this.machine.registers[SP]!;
    this.stackPointer = now;
    if (now > before && this.bounds.isStack(before) && this.bounds.isStack(now))
      this.context.shadow.forget(before, now);
  }

  private arrive(transfer: StepPlan): void {
    const { machine } = this;
    const { pc, program } = machine;
    this.transfer = undefined;
    if (transfer.duties & Duty.jumpsToRegister) {
      if (program.delaySlots) this.jump(transfer, pc, machine.calls.depth, machine.steps);
      return;
    }
    this.landingStep = machine.steps;
    if (transfer.duties & Duty.isMeantAsCall) this.returns.onJumpIn(transfer);
    if (!transfer.calls || (transfer.callee !== pc && !this.routines.hasOwnReturn(pc))) return;
    transfer.callee = pc;
    this.saved.onCall(this.frames.push(pc, machine.calls.depth, transfer));
  }

  private beforeJump(plan: StepPlan, target: number): void {
    const { calls, steps } = this.machine;
    this.jump(plan, target, calls.depth - calls.endedBy(target, plan.base === RA), steps + 1);
  }

  /** `callDepth` is that of the machine's call stack after the jump. */
  private jump(plan: StepPlan, target: number, callDepth: number, landingStep: number): void {
    const { frames } = this;
    // A call from outside the program is not on that stack, and lies below all that are.
    const depth = frames.endingAt(target === CALL_RETURN ? -1 : callDepth);
    this.returns.onJump(plan, target, depth);
    // A return is no landing: after a call on a routine's last line, the run falls into the next routine.
    if (depth === undefined) return void (this.landingStep = landingStep);
    while (frames.depth > depth) this.abandon();
    const frame = frames.current;
    this.saved.onReturn(frame, plan);
    this.temporaries.onReturn(frame);
    this.leaks.onReturn(frame);
    frames.pop();
  }

  /** A call that turned out to be a jump: what was done in it was done by its caller. */
  private abandon(): void {
    const { frames } = this;
    const { own, ownReal } = frames.current;
    frames.pop();
    frames.current.own |= own;
    frames.current.ownReal |= ownReal;
  }
}
